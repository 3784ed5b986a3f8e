// Changes to messages that come by no list's own events, passed to all the lists of one client.
import type { ParleyClient } from "./client.js";
import { ignore } from "./ignore.js";
import { reactionFields, type Message, type Revision } from "./messages.js";
import { backoffMs, keepTrying, sleep } from "./retry.js";
import { onOtherTab } from "./tab.js";

type Listener = (revise: Revision) => void;

const maxIds = 100;

export const recounts = `query Recounts($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Message { id ${reactionFields} }
    ... on Post { likeCount viewerHasLiked }
    ... on Reply { likeCount viewerHasLiked }
  }
}`;

const watchers = new WeakMap<ParleyClient, { listeners: Set<Listener>; stop: () => void }>();

export function announce(client: ParleyClient, revise: Revision): void {
  for (const listener of watchers.get(client)?.listeners ?? []) listener(revise);
}

/** Reports this client's own edits and deletions, and changes to likes and reactions, until the returned function is called. */
export function onRevision(client: ParleyClient, listener: Listener): () => void {
  const watcher = watchers.get(client) ?? { listeners: new Set<Listener>(), stop: recountWhenNeeded(client) };
  watchers.set(client, watcher);
  watcher.listeners.add(listener);
  return () => {
    if (!watcher.listeners.delete(listener) || watcher.listeners.size > 0) return;
    watcher.stop();
    watchers.delete(client);
  };
}

/** Reads counts again where no event brings them: after a lost connection, and after a click in another tab. */
function recountWhenNeeded(client: ParleyClient): () => void {
  let wasConnected = true;
  let stopRecounting: (() => void) | undefined;
  const stopStatus = client.status.subscribe((status) => {
    if (status === "connected" && !wasConnected) {
      stopRecounting?.();
      // `activity` does not resume, so it must have had time to start.
      stopRecounting = keepTrying(() => sleep(backoffMs(1)).then(() => recount(client, shownIds(client))));
    }
    wasConnected = status === "connected";
  });
  const stopOtherTabs = onOtherTab(({ messageId }) => {
    const ids = shownIds(client).filter((id) => id === messageId);
    recount(client, ids).catch(ignore);
  });
  return () => {
    stopStatus();
    stopOtherTabs();
    stopRecounting?.();
  };
}

function shownIds(client: ParleyClient): string[] {
  const ids = new Set<string>();
  announce(client, (message) => {
    ids.add(message.id);
    return message;
  });
  return [...ids];
}

async function recount(client: ParleyClient, ids: string[]): Promise<void> {
  type Answer = { nodes: (Pick<Message, "id" | "reactions"> | null)[] };
  while (ids.length > 0) {
    const { nodes } = await client.request<Answer>(recounts, { ids: ids.splice(0, maxIds) });
    announce(client, (message) => {
      const counts = nodes.find((node) => node?.id === message.id);
      return counts && !message.isDeleted ? { ...message, ...counts } : message;
    });
  }
}
