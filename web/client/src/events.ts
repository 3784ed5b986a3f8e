import type { ParleyClient } from "./client.js";
import { ParleyError } from "./errors.js";
import { ignore } from "./ignore.js";
import { messageFields, type Message } from "./messages.js";
import type { ChangeObserver, ListChange } from "./source.js";

// A busy room sends hundreds of events a second, and a screen needs far fewer updates.
const batchMs = 50;
// A hidden tab's timers may run only once a minute.
const maxBatch = 500;

export interface Event<Type extends string> {
  __typename: Type;
  cursor: string;
}
export type MessageUpdated = Event<"MessageUpdated"> & { message: Message };
export type MessagesDeleted = Event<"MessagesDeleted"> & { ids: string[] };

export const messageEventFields = `__typename cursor
  ... on MessageUpdated { message { ${messageFields} } }
  ... on MessagesDeleted { ids }`;

/** Follows a subscription whose field is aliased `event`, and reports in batches what `interpret` makes of its events. */
export function followEvents<Incoming, Item, Owner>(
  client: ParleyClient,
  subscription: { query: string; variables: Record<string, unknown> },
  interpret: (event: Incoming) => ListChange<Item, Owner> | undefined,
  observer: ChangeObserver<Item, Owner>,
): () => void {
  const batch: Incoming[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush() {
    clearTimeout(timer);
    timer = batch.length > 0 ? setTimeout(flush, batchMs) : undefined;
    if (timer) observer.next(batch.splice(0).flatMap((event) => interpret(event) ?? []));
  }

  const stop = client.subscribe<{ data?: { event: Incoming } | null; errors?: unknown }>(subscription, {
    next: ({ data, errors }) => {
      if (!data) observer.error(new ParleyError(errors));
      else if (batch.push(data.event) >= maxBatch || !timer) flush();
    },
    error: observer.error,
    complete: ignore,
  });
  return () => {
    clearTimeout(timer);
    stop();
  };
}

/** A message that a moderator has restored comes as an added one, but belongs among or before those that are shown. */
export function isOld({ id, createdAt }: Message, shown: Message[]): boolean {
  const isShown = shown.some((each) => each.id === id && !each.isDeleted);
  return !isShown && shown.some((each) => each.id === id || each.createdAt > createdAt);
}
