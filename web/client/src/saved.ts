export type KeyValueStorage = Pick<Storage, "getItem" | "setItem">;

/** Entries by name that outlive the page if there is a storage. Beyond `limit`, the least recently set are dropped. */
export class Saved<Entry> {
  readonly #storage: KeyValueStorage | undefined;
  readonly #key: string;
  readonly #limit: number;
  /** What a missing, full or forbidden storage did not take. */
  #unsaved: [string, Entry][] | undefined;

  constructor(storage: KeyValueStorage | undefined, key: string, limit: number) {
    this.#storage = storage;
    this.#key = key;
    this.#limit = limit;
  }

  get(name: string): Entry | undefined {
    return this.entries().find(([each]) => each === name)?.[1];
  }

  /** Reads the storage every time, because another tab may have written to it. */
  entries(): [string, Entry][] {
    try {
      return this.#unsaved ?? [...(JSON.parse(this.#storage?.getItem(this.#key) ?? "[]") as [string, Entry][])];
    } catch {
      return [];
    }
  }

  set(name: string, entry: Entry | undefined): void {
    const entries = this.entries().filter(([each]) => each !== name);
    if (entry !== undefined) entries.push([name, entry]);
    this.#unsaved = entries.slice(-this.#limit);
    try {
      this.#storage?.setItem(this.#key, JSON.stringify(this.#unsaved));
      if (this.#storage) this.#unsaved = undefined;
    } catch {
      // The entries stay in memory.
    }
  }
}
