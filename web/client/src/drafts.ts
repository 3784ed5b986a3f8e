import { Saved, type KeyValueStorage } from "./saved.js";
import { Store } from "./store.js";

const maxDrafts = 100;

/** What the user has typed and not sent, by names of your choosing, such as the ID of the message being answered. */
export class Drafts extends Store<Readonly<Partial<Record<string, string>>>> {
  readonly #saved: Saved<string>;

  constructor(storage: KeyValueStorage | undefined, key: string) {
    const saved = new Saved<string>(storage, key, maxDrafts);
    super(Object.fromEntries(saved.entries()));
    this.#saved = saved;
  }

  /** Without a text, it forgets the draft. */
  write(name: string, text?: string): void {
    this.#saved.set(name, text);
    // Only this draft changes, so that typing in one tab does not rewrite a field in another.
    const others = Object.entries(this.state).filter(([each]) => each !== name);
    this.set(
      Object.fromEntries([...others.slice(1 - maxDrafts), ...(text === undefined ? [] : [[name, text] as const])]),
    );
  }
}
