import { ignore } from "./ignore.js";

/** Such as `localStorage`, or React Native's AsyncStorage. */
export interface KeyValueStorage {
  getItem(key: string): string | null | Promise<string | null>;
  setItem(key: string, value: string): unknown;
}

type Entries<Entry> = [string, Entry][];

/** Entries by name that outlive the page if there is a storage. Beyond `limit`, the least recently set are dropped. */
export class Saved<Entry> {
  /** Settles once an asynchronous storage has been read. With any other, there is nothing to wait for. */
  readonly loading: Promise<void> | undefined;
  readonly #storage: KeyValueStorage | undefined;
  readonly #key: string;
  readonly #limit: number;
  /** The entries, if the storage is asynchronous, missing, full or forbidden. */
  #inMemory: Entries<Entry> | undefined;
  /** What was set while the storage was being read. Saving it then would overwrite what is stored. */
  #early: Map<string, Entry | undefined> | undefined;

  constructor(storage: KeyValueStorage | undefined, key: string, limit: number) {
    this.#storage = storage;
    this.#key = key;
    this.#limit = limit;
    const stored = this.#read();
    if (stored && typeof stored === "object") this.loading = this.#load(stored);
  }

  /** Reads the storage every time, because another tab may have written to it. */
  entries(): Entries<Entry> {
    return this.#inMemory ?? parse(this.#read() as string | null);
  }

  set(name: string, entry: Entry | undefined): void {
    const entries = this.entries().filter(([each]) => each !== name);
    if (entry !== undefined) entries.push([name, entry]);
    this.#inMemory = entries.slice(-this.#limit);
    if (this.#early) this.#early.set(name, entry);
    else this.#write();
  }

  /** Removes all the entries, and gives them. */
  async takeAll(): Promise<Entries<Entry>> {
    await this.loading;
    const entries = this.entries();
    this.#inMemory = [];
    if (entries.length > 0) this.#write();
    return entries;
  }

  async #load(stored: Promise<string | null>): Promise<void> {
    const early = new Map<string, Entry | undefined>();
    this.#early = early;
    this.#inMemory = [];
    this.#inMemory = parse(await stored.catch(() => null));
    this.#early = undefined;
    for (const [name, entry] of early) this.set(name, entry);
  }

  #read() {
    try {
      return this.#storage?.getItem(this.#key);
    } catch {
      return null;
    }
  }

  #write(): void {
    try {
      const written = this.#storage?.setItem(this.#key, JSON.stringify(this.#inMemory));
      if (this.loading) Promise.resolve(written).catch(ignore);
      else if (this.#storage) this.#inMemory = undefined;
    } catch {
      // The entries stay in memory.
    }
  }
}

function parse<Entry>(json: string | null): Entries<Entry> {
  try {
    return [...(JSON.parse(json ?? "[]") as Entries<Entry>)];
  } catch {
    return [];
  }
}
