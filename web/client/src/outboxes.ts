import type { ParleyClient } from "./client.js";
import { deliver, placeIdOf, type Destination } from "./delivery.js";
import { Outbox, type Outgoing } from "./outbox.js";
import { withMentionIds } from "./people.js";
import { Saved, type KeyValueStorage } from "./saved.js";

const maxSaved = 500;
// Older than this, its author may have changed their mind, and the server may have forgotten its key.
const maxResendAgeMs = 60 * 60_000;

type SavedMessage = Outgoing & { destination: Destination };

/** A client's outboxes, one for each destination. They take up what an earlier page left unsent. */
export class Outboxes {
  readonly #client: ParleyClient;
  readonly #saved: Saved<SavedMessage>;
  readonly #byDestination = new Map<string, WeakRef<Outbox>>();

  constructor(client: ParleyClient, storage: KeyValueStorage | undefined, key: string) {
    this.#client = client;
    this.#saved = new Saved(storage, key, maxSaved);
    for (const [, { destination }] of this.#saved.entries()) this.to(destination);
  }

  to(destination: Destination): Outbox {
    const name = JSON.stringify(destination);
    let outbox = this.#byDestination.get(name)?.deref();
    if (!outbox) {
      // An outbox with work to do is held by its request or its timer. Any other can be made again from what is saved.
      outbox = this.#create(destination, name);
      this.#byDestination.set(name, new WeakRef(outbox));
      outbox.flush();
    }
    return outbox;
  }

  flush(): void {
    for (const [name, outbox] of this.#byDestination) {
      if (outbox.deref()) outbox.deref()?.flush();
      else this.#byDestination.delete(name);
    }
  }

  close(): void {
    for (const outbox of this.#byDestination.values()) outbox.deref()?.close();
  }

  #create(destination: Destination, name: string): Outbox {
    const restored = this.#saved
      .entries()
      .flatMap(([, { destination, ...outgoing }]) => (JSON.stringify(destination) === name ? restore(outgoing) : []))
      .sort((a, b) => a.writtenAt - b.writtenAt);
    return new Outbox(
      {
        prepare: (draft) => withMentionIds(this.#client, draft, placeIdOf(destination)),
        deliver: ({ draft, key }) => deliver(this.#client, destination, draft, key),
        save: (key, outgoing) =>
          this.#saved.set(
            key,
            outgoing && outgoing.status !== "sent" ? { ...outgoing, error: undefined, destination } : undefined,
          ),
      },
      restored,
    );
  }
}

function restore(outgoing: Outgoing): Outgoing {
  const isStale = outgoing.status === "sending" && Date.now() - outgoing.writtenAt > maxResendAgeMs;
  return isStale ? { ...outgoing, status: "failed" } : outgoing;
}
