import type { ParleyClient } from "./client.js";
import { ignore } from "./ignore.js";
import { Store } from "./store.js";

export type ReminderKind = "MESSAGE" | "REPLY" | "MENTION" | "COMMENT";

export interface Reminder {
  kind: ReminderKind;
  count: number;
  /** Where the host application shows this kind, if the server is told. */
  url: string | null;
}

export const query = "subscription Reminders { reminders { kind count url } }";

/** How many of the viewer's notifications are unread, for each kind. It is empty until they are known, and for a guest. */
export class LiveReminders extends Store<Reminder[]> {
  readonly #client: ParleyClient;

  constructor(client: ParleyClient) {
    super([]);
    this.#client = client;
  }

  protected override start(): () => void {
    return this.#client.subscribe<{ data?: { reminders: Reminder[] } | null }>(
      { query },
      { next: ({ data }) => data && this.set(data.reminders), error: () => this.set([]), complete: ignore },
    );
  }
}
