import type { Signal } from "./activity.js";
import type { ParleyClient } from "./client.js";
import { ignore } from "./ignore.js";
import { recounted, recountFields, type Recount } from "./messages.js";
import { announce } from "./revisions.js";

export const events = `subscription Activity($placeId: ID!) {
  activity(placeId: $placeId) {
    signals { kind count users { id name } }
    recounted { ${recountFields} }
  }
}`;

/** Keeps a place's counts of likes and reactions current, until the returned function is called. Its signals come with them. */
export function watchCounts(
  client: ParleyClient,
  placeId: string,
  onSignals?: (signals: Signal[]) => void,
): () => void {
  function next({ data }: { data?: { activity: { signals: Signal[]; recounted: Recount[] } } | null }) {
    if (!data) return;
    if (data.activity.recounted.length > 0) announce(client, recounted(data.activity.recounted));
    onSignals?.(data.activity.signals);
  }
  return client.subscribe({ query: events, variables: { placeId } }, { next, error: ignore, complete: ignore });
}
