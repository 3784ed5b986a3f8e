// What a user does to one message. The lists of the same client show each result without waiting for its event.
import type { ParleyClient } from "./client.js";
import type { Draft } from "./delivery.js";
import { ignore } from "./ignore.js";
import {
  deleted,
  edited,
  messageFields,
  reactionFields,
  type Likes,
  type Message,
  type Revision,
  type User,
  userFields,
} from "./messages.js";
import { mutate } from "./mutate.js";
import { withMentionIds } from "./people.js";
import { announce } from "./revisions.js";
import { tellOtherTabs } from "./tab.js";

export const like = `mutation SetLiked($input: SetLikedInput!) {
  result: setLiked(input: $input) {
    message { ... on Post { likeCount viewerHasLiked } ... on Reply { likeCount viewerHasLiked } }
  }
}`;

/** Likes and reactions go one at a time, so that quick clicks reach the server in order. */
const lastToggles = new WeakMap<ParleyClient, Promise<unknown>>();

export async function editMessage(client: ParleyClient, id: string, draft: Draft): Promise<void> {
  const { body, format, data, mentionIds } = await withMentionIds(client, draft);
  const { message } = await mutate<{ message: Message }>(
    client,
    "editMessage",
    { id, body, format, data, mentionIds },
    `message { ${messageFields} }`,
  );
  announce(client, edited(message));
}

/** A moderator may give a `reason`, which the author is told, and may keep no copy to restore. */
export async function deleteMessage(
  client: ParleyClient,
  id: string,
  options?: { reason?: string; permanently?: boolean },
): Promise<void> {
  await mutate(client, "deleteMessage", { id, ...options });
  announce(client, deleted([id]));
}

/** For a user of Parley's own sign-in. What is left out keeps its value, and a null `avatarUrl` removes the picture. */
export async function updateProfile(
  client: ParleyClient,
  profile: { name?: string; avatarUrl?: string | null },
): Promise<void> {
  const { user } = await mutate<{ user: User }>(client, "updateProfile", profile, `user { ${userFields} }`);
  announce(client, (message) => (message.author?.id === user.id ? { ...message, author: user } : message));
}

export async function reportMessage(client: ParleyClient, messageId: string, reason: string): Promise<void> {
  await mutate(client, "reportMessage", { messageId, reason });
}

export async function setPinned(client: ParleyClient, messageId: string, pinned: boolean): Promise<void> {
  await mutate(client, "setPinned", { messageId, pinned });
}

/** Shows at once, and is taken back if the server refuses. */
export function setLiked(client: ParleyClient, message: Message & Likes, isLiked: boolean): Promise<void> {
  const { id, likeCount, viewerHasLiked } = message;
  const expected = { viewerHasLiked: isLiked, likeCount: likeCount + Number(isLiked) - Number(viewerHasLiked) };
  const input = { messageId: id, liked: isLiked };
  const send = async () => (await client.request<{ result: { message: Message } }>(like, { input })).result;
  return toggle(client, id, liked(id, expected), liked(id, { likeCount, viewerHasLiked }), send);
}

/** Like setLiked. */
export function setReaction(client: ParleyClient, messageId: string, emoji: string, isOn: boolean): Promise<void> {
  return toggle(client, messageId, reacted(messageId, emoji, isOn), reacted(messageId, emoji, !isOn), () =>
    mutate(client, "setReaction", { messageId, emoji, reacted: isOn }, `message { ${reactionFields} }`),
  );
}

async function toggle(
  client: ParleyClient,
  id: string,
  expected: Revision,
  undo: Revision,
  send: () => Promise<{ message: Partial<Message> }>,
): Promise<void> {
  announce(client, expected);
  const request = Promise.resolve(lastToggles.get(client)).then(send);
  const done = request.catch(ignore);
  lastToggles.set(client, done);
  try {
    const { message: counts } = await request;
    tellOtherTabs({ messageId: id });
    if (lastToggles.get(client) === done) announce(client, (each) => (each.id === id ? { ...each, ...counts } : each));
  } catch (error) {
    announce(client, undo);
    throw error;
  }
}

function liked(id: string, likes: Likes): Revision {
  return (message) => (message.id === id ? { ...message, ...likes } : message);
}

/** Sets the viewer's own reaction. Setting it twice changes nothing. */
function reacted(id: string, emoji: string, viewerHasReacted: boolean): Revision {
  return (message) => {
    const { reactions = [] } = message;
    const old = reactions.find((each) => each.emoji === emoji);
    if (message.id !== id || (old?.viewerHasReacted ?? false) === viewerHasReacted) return message;
    const now = { emoji, viewerHasReacted, count: (old?.count ?? 0) + (viewerHasReacted ? 1 : -1) };
    const all = old ? reactions.map((each) => (each === old ? now : each)) : [...reactions, now];
    return { ...message, reactions: all.filter(({ count }) => count > 0) };
  };
}
