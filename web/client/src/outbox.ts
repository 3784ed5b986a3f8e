import { backoffMs } from "./backoff.js";
import { newIdempotencyKey, type Draft, type Receipt } from "./delivery.js";
import { ParleyError } from "./errors.js";
import type { Message } from "./messages.js";
import { Store } from "./store.js";

export const maxOutgoing = 50;
// By then its event has come, or nobody is listening for it.
const sentShownMs = 10_000;

export interface Outgoing {
  /** Its idempotency key. */
  key: string;
  draft: Draft;
  /** `sending` goes on through any number of attempts. `sent` lasts until the message's event brings it. */
  status: "sending" | "sent" | "held" | "failed";
  /** What the last attempt met. */
  error?: ParleyError;
  /** Once it is sent or held. */
  messageId?: string;
  writtenAt: number;
}

export type HeldMessage = Pick<Message, "id" | "body" | "format" | "createdAt">;

export interface Carrier {
  /** Completes a draft before its first attempt. */
  prepare(draft: Draft): Promise<Draft>;
  deliver(outgoing: Outgoing): Promise<Receipt>;
  save(key: string, outgoing: Outgoing | undefined): void;
}

/** The user's messages to one place that its list does not show yet. They are sent one at a time, in order. */
export class Outbox extends Store<Outgoing[]> {
  readonly #carrier: Carrier;
  #all: Outgoing[];
  #inFlight: Outgoing | undefined;
  /** The key of a message whose event seems to have come before its answer, and the ID in that event. */
  #echo: { key: string; messageId: string } | undefined;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(carrier: Carrier, restored: Outgoing[]) {
    super(restored);
    this.#carrier = carrier;
    this.#all = restored;
  }

  /** Returns false, and takes nothing, if 50 messages are waiting already. */
  send(draft: Draft): boolean {
    if (this.#all.filter(({ status }) => status === "sending" || status === "failed").length >= maxOutgoing)
      return false;
    const key = newIdempotencyKey();
    // The time orders the messages that a later page restores, so no two may share one.
    const writtenAt = Math.max(Date.now(), (this.#all.at(-1)?.writtenAt ?? 0) + 1);
    this.#put(key, { key, draft, status: "sending", writtenAt });
    const held = this.#all.filter(({ status }) => status === "held");
    if (held.length > maxOutgoing) this.discard(held[0]!.key);
    if (!this.#retry) this.flush();
    return true;
  }

  /** Sends a failed message again, under the same key. */
  retry(key: string): void {
    const failed = this.#all.find((each) => each.key === key && each.status === "failed");
    if (failed) this.#put(key, { ...failed, status: "sending", error: undefined });
    this.flush();
  }

  /** Forgets a message. One that has reached the server stays there. */
  discard(key: string): void {
    this.#put(key, undefined);
  }

  /** Tries now, if it was waiting to try again. */
  flush(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    const next = this.#all.find(({ status }) => status === "sending");
    if (next && !this.#inFlight && !this.#isClosed) void this.#attempt(next);
  }

  /** Takes a message that an event brought, so that it does not show twice. */
  notice(message: Message, viewerId: string | undefined): void {
    const known = this.#all.find(({ messageId }) => messageId === message.id);
    if (known) return this.discard(known.key);
    const next = this.#all.find(({ status }) => status === "sending");
    if (next?.draft.body !== message.body || message.author?.id !== viewerId) return;
    this.#echo = { key: next.key, messageId: message.id };
    this.#publish();
  }

  /** Takes the server's list of held messages, which was read when the outbox had `before`. It has other devices' too. */
  setHeld(held: HeldMessage[], before: Outgoing[]): void {
    for (const { key, status, messageId } of held.length < maxOutgoing ? before : []) {
      if (status === "held" && !held.some(({ id }) => id === messageId)) this.discard(key);
    }
    for (const { id, body, format, createdAt } of held) {
      // One whose answer is still on its way has no ID here yet.
      const isKnown = [...before, ...this.#all].some(
        ({ messageId, status, draft }) => messageId === id || (status === "sending" && draft.body === body),
      );
      if (!isKnown)
        this.#put(id, {
          key: id,
          draft: { body, format },
          status: "held",
          messageId: id,
          writtenAt: Date.parse(createdAt),
        });
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#retry);
  }

  async #attempt(outgoing: Outgoing): Promise<void> {
    this.#inFlight = outgoing;
    let outcome: Receipt | ParleyError;
    try {
      if (outgoing.draft.knownUsers) {
        // Saved before it is sent, because every attempt under one key must have the same input.
        outgoing = { ...outgoing, draft: await this.#carrier.prepare(outgoing.draft) };
        this.#replace(outgoing.key, outgoing);
      }
      outcome = await this.#carrier.deliver(outgoing);
    } catch (cause) {
      outcome = ParleyError.from(cause);
    }
    this.#inFlight = undefined;
    const settled =
      outcome instanceof ParleyError ? this.#refused(outgoing, outcome) : this.#accepted(outgoing, outcome);
    if (settled?.status !== "sending") {
      this.#failures = 0;
      this.#echo = undefined;
    }
    this.#replace(outgoing.key, settled);
    if (!this.#retry) this.flush();
  }

  #accepted(outgoing: Outgoing, { id, isHeld }: Receipt): Outgoing | undefined {
    if (this.#echo?.messageId === id) return undefined;
    if (!isHeld) setTimeout(() => this.discard(outgoing.key), sentShownMs);
    return { ...outgoing, status: isHeld ? "held" : "sent", messageId: id, error: undefined };
  }

  #refused(outgoing: Outgoing, error: ParleyError): Outgoing {
    if (!error.isTemporary) return { ...outgoing, status: "failed", error };
    const waitMs = error.retryAfterSeconds ? error.retryAfterSeconds * 1000 : backoffMs(this.#failures++);
    if (!this.#isClosed) this.#retry = setTimeout(() => this.flush(), waitMs);
    return { ...outgoing, error };
  }

  /** Leaves out a message that was discarded meanwhile. */
  #replace(key: string, outgoing: Outgoing | undefined): void {
    if (this.#all.some((each) => each.key === key)) this.#put(key, outgoing);
  }

  #put(key: string, outgoing: Outgoing | undefined): void {
    const isNew = !this.#all.some((each) => each.key === key);
    if (isNew && !outgoing) return;
    this.#all = isNew
      ? [...this.#all, outgoing!]
      : this.#all.flatMap((each) => (each.key === key ? (outgoing ?? []) : each));
    this.#carrier.save(key, outgoing);
    this.#publish();
  }

  #publish(): void {
    this.set(this.#all.filter(({ key }) => key !== this.#echo?.key));
  }
}
