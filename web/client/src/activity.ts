import type { ParleyClient } from "./client.js";
import { watchCounts } from "./counts.js";
import { ignore } from "./ignore.js";
import type { Mention } from "./messages.js";
import { Store } from "./store.js";

const tapsMergedMs = 400;
const maxTaps = 50;
const typingSentEveryMs = 3000;
const typingShownMs = 5000;
const maxTyping = 10;

export interface Signal {
  kind: string;
  count: number;
  /** A few of the senders. */
  users: Mention[];
}

export interface ActivityState {
  /** Some of those who are typing, which may include the viewer. */
  typing: Mention[];
  /** The latest signals of other kinds: a new array each time that some arrive. */
  signals: Signal[];
}

export const sendSignal = "mutation Signal($input: SendSignalInput!) { sendSignal(input: $input) { __typename } }";

/** Typing and hearts in a post, a room or a chat. It also keeps the counts of likes and reactions current there. */
export class Activity extends Store<ActivityState> {
  readonly #client: ParleyClient;
  readonly #taps = new Map<string, number>();
  readonly #typingTimers = new Map<string, ReturnType<typeof setTimeout>>();
  #placeId: string | undefined;
  #typingSentAt = -Infinity;

  constructor(client: ParleyClient) {
    super({ typing: [], signals: [] });
    this.#client = client;
  }

  /** Keeps it current for a place, until the returned function is called. */
  watch(placeId: string): () => void {
    this.#placeId = placeId;
    return watchCounts(this.#client, placeId, (signals) => this.#receive(signals));
  }

  /** Sends a signal, such as "heart". Quick taps go together. Any may be lost. */
  send(kind: string): void {
    const waiting = this.#taps.get(kind) ?? 0;
    this.#taps.set(kind, Math.min(waiting + 1, maxTaps));
    if (waiting > 0) return;
    setTimeout(() => {
      this.#post(kind, this.#taps.get(kind));
      this.#taps.delete(kind);
    }, tapsMergedMs);
  }

  /** Call it on every keystroke. It tells the others every few seconds. */
  sendTyping(): void {
    if (performance.now() - this.#typingSentAt < typingSentEveryMs) return;
    this.#typingSentAt = performance.now();
    this.#post("typing");
  }

  /** Takes someone whose message has come off the list of those typing. */
  endTyping(userId: string | undefined): void {
    if (!userId || !this.#typingTimers.has(userId)) return;
    clearTimeout(this.#typingTimers.get(userId));
    this.#typingTimers.delete(userId);
    this.set({ ...this.state, typing: this.state.typing.filter(({ id }) => id !== userId) });
  }

  #post(kind: string, count = 1): void {
    const placeId = this.#placeId;
    if (placeId) this.#client.request(sendSignal, { input: { placeId, kind, count } }).catch(ignore);
  }

  #receive(all: Signal[]): void {
    all.find(({ kind }) => kind === "typing")?.users.forEach((user) => this.#startTyping(user));
    const signals = all.filter(({ kind }) => kind !== "typing");
    if (signals.length > 0) this.set({ ...this.state, signals });
  }

  #startTyping(user: Mention): void {
    const isNew = !this.#typingTimers.has(user.id);
    if (isNew && this.#typingTimers.size >= maxTyping) return;
    clearTimeout(this.#typingTimers.get(user.id));
    this.#typingTimers.set(
      user.id,
      setTimeout(() => this.endTyping(user.id), typingShownMs),
    );
    if (isNew) this.set({ ...this.state, typing: [...this.state.typing, user] });
  }
}
