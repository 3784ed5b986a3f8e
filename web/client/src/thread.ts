import type { ParleyClient } from "./client.js";
import type { Destination } from "./delivery.js";
import {
  followEvents,
  isOld,
  messageEventFields,
  type Event,
  type MessagesDeleted,
  type MessageUpdated,
} from "./events.js";
import { ignore } from "./ignore.js";
import { deleted, edited, messageFields, reactionFields, replyFields, settingsFields } from "./messages.js";
import type { Likes, Message, Reply, Revision } from "./messages.js";
import { LivePlace, type Place, type Watcher } from "./place.js";
import { lacksAnswers, previewFields, previewOf, revised, withAnswer, withFewerAnswers } from "./preview.js";
import type { ConversationPreview } from "./preview.js";
import { connectionFields, type Arrival, type Connection, type Edge } from "./range.js";
import { onRevision } from "./revisions.js";
import { siteFields, type SiteAnswer } from "./site.js";
import type { ListChange, Page } from "./source.js";

export interface Post extends Message, Likes, Place {
  pinnedReply: Reply | null;
  /** `totalCount` takes in every event up to `eventCursor`. */
  replies: { totalCount: number; eventCursor: string };
}

export type ConversationOrder = "NEWEST_FIRST" | "OLDEST_FIRST" | "MOST_LIKED";

type PostName = { id: string } | { key: string } | { url: string };

/** A post that is named by its `key` or its page's `url` need not exist yet: the thread is `missing` until it does. */
export type ThreadOptions = PostName & {
  /** The default is NEWEST_FIRST. */
  order?: ConversationOrder;
  /** The default is 10. */
  pageSize?: number;
  /** The default is 500. */
  maxItems?: number;
  /** What `readPage()` gave, as on a server that rendered the page. */
  initial?: Page<ConversationPreview, Post> | null;
};

type ReplyAdded = Event<"ReplyAdded"> & { edge: Edge<Reply>; conversationEdge: { cursor: string } | null };
type RepliesDeleted = MessagesDeleted & {
  conversationIds: string[];
  messages: Partial<Pick<Reply, "conversation" | "replyTo">>[];
};
type ThreadEvent = ReplyAdded | RepliesDeleted | MessageUpdated | (Event<"PlaceUpdated"> & { place: Partial<Post> });
type ThreadChange = ListChange<ConversationPreview, Post>;

const placeFields = `${settingsFields} pinnedReply { ${replyFields} }`;

const pageOf = (operation: string, names: string, post: string) =>
  `query ${operation}(${names}, $order: ConversationOrder!, $first: Int, $after: String, $last: Int, $before: String) {
  found: ${post} {
    ${messageFields} ${reactionFields} likeCount viewerHasLiked ${placeFields}
    replies(first: 0) { totalCount eventCursor }
    conversations(order: $order, first: $first, after: $after, last: $last, before: $before) { ${connectionFields(previewFields)} }
  }
  ${siteFields}
}`;

export const pageByName = pageOf("ThreadPage", "$id: ID, $key: String", "post(id: $id, key: $key)");
export const pageByUrl = pageOf("ThreadPageByUrl", "$url: String!", "postsByUrl(urls: [$url])");

export const created =
  "subscription PostCreated($url: String, $key: String) { postCreated(url: $url, key: $key) { id } }";

export const events = `subscription ThreadEvents($id: ID!, $after: String) {
  event: postEvents(postId: $id, after: $after) {
    ${messageEventFields}
    ... on ReplyAdded { edge { cursor node { ${replyFields} } } conversationEdge { cursor } }
    ... on MessagesDeleted { conversationIds messages { ... on Reply { conversation { id } replyTo { id } } } }
    ... on PlaceUpdated { place { ... on Post { ${placeFields} } } }
  }
}`;

const arrivals: Record<ConversationOrder, Arrival<ConversationPreview>> = {
  NEWEST_FIRST: "start",
  OLDEST_FIRST: "end",
  // A new conversation is the first of those that nobody has liked, wherever they begin.
  MOST_LIKED: ({ edges, hasMore }) => {
    const index = edges.findLastIndex(({ node }) => node.root.likeCount > 0) + 1;
    const isOutside = (index === 0 && hasMore.start) || (index === edges.length && hasMore.end);
    return isOutside ? undefined : index;
  },
};

/** All of a LiveThread but its choice of activity. */
export class Thread<Watching extends Watcher = Watcher> extends LivePlace<ConversationPreview, Post, Watching> {
  constructor(client: ParleyClient, options: ThreadOptions, activity: Watching) {
    const { order = "NEWEST_FIRST", pageSize = 10, maxItems = 500, initial, ...name } = options;
    super(client, destinationOf(name), activity, {
      pageSize,
      maxItems,
      arrival: arrivals[order],
      pagesBackward: true,
      initial,
      revisions: (change) => onRevision(client, (revise) => change(revision(revise))),
      isIncomplete: lacksAnswers,
      read: async (args) => {
        type Found = (Post & { conversations: Connection<ConversationPreview> }) | null;
        const page = "url" in name ? pageByUrl : pageByName;
        const answer = await client.request<SiteAnswer & { found: Found | Found[] }>(page, { ...name, order, ...args });
        client.site.learn(answer);
        const [post] = [answer.found].flat();
        if (!post) return null;
        const { conversations, ...owner } = post;
        const lists = [conversations, post.replies, ...conversations.edges.map(({ node }) => node.answers)];
        return { ...conversations, owner, since: lists.map(({ eventCursor }) => eventCursor).sort()[0] };
      },
      awaitCreation:
        "id" in name
          ? undefined
          : (next) => client.subscribe({ query: created, variables: name }, { next, error: ignore, complete: ignore }),
      follow: ({ id }, after, observer) =>
        followEvents(
          client,
          { query: events, variables: { id, after } },
          (event: ThreadEvent) => this.#interpret(event, order),
          observer,
        ),
    });
  }

  #isRestored({ cursor, edge: { node: reply } }: ReplyAdded): boolean {
    const { owner, items } = this.state;
    const isNews = cursor > (owner?.replies.eventCursor ?? "") && !reply.isDeleted;
    return (
      isNews &&
      isOld(
        reply,
        items.flatMap(({ root, answers }) => [root, ...answers.nodes]),
      )
    );
  }

  #interpret(event: ThreadEvent, order: ConversationOrder): ThreadChange | undefined {
    switch (event.__typename) {
      case "ReplyAdded":
        this.messageAdded(event.edge.node);
        return this.#isRestored(event) ? { needsRefresh: true } : replyAdded(event, order);
      case "MessageUpdated":
        return revision(edited(event.message));
      case "MessagesDeleted":
        return repliesDeleted(event);
      case "PlaceUpdated":
        this.placeUpdated();
        return { updateOwner: (post) => ({ ...post, ...event.place }) };
    }
  }
}

/** Where the replies to a post go. */
export function destinationOf(name: PostName): Destination {
  return "id" in name ? { postId: name.id } : "key" in name ? { postKey: name.key } : { postUrl: name.url };
}

function revision(revise: Revision): Required<Pick<ThreadChange, "update" | "updateOwner">> {
  return {
    update: (preview) => revised(preview, revise),
    updateOwner: (post) => ({ ...revise(post), pinnedReply: post.pinnedReply && revise(post.pinnedReply) }),
  };
}

function replyAdded(
  { cursor, edge: { node: reply }, conversationEdge }: ReplyAdded,
  order: ConversationOrder,
): ThreadChange {
  const updateOwner = (post: Post) => counted(post, 1, cursor);
  if (!conversationEdge) return { updateOwner, update: (preview) => withAnswer(preview, reply, cursor) };
  // An answer that is approved late brings back a conversation that had been emptied, in its old position.
  if (reply.replyTo) return { needsRefresh: true };
  // An event's cursor for a conversation is one in time, which a list by likes could not page on from.
  const edgeCursor = order === "MOST_LIKED" ? "" : conversationEdge.cursor;
  return { cursor, updateOwner, growth: 1, added: { cursor: edgeCursor, node: previewOf(reply, cursor) } };
}

function repliesDeleted({ cursor, ids, conversationIds, messages }: RepliesDeleted): ThreadChange {
  const { update, updateOwner } = revision(deleted(ids));
  const replies = messages.filter(({ conversation }) => conversation);
  const answersIn = (id: string) =>
    replies.filter(({ conversation, replyTo }) => replyTo && conversation?.id === id).length;
  return {
    cursor,
    growth: -conversationIds.length,
    removedIds: conversationIds,
    update: (preview) => withFewerAnswers(update(preview), answersIn(preview.id), cursor),
    updateOwner: (post) => counted(updateOwner(post), -replies.length, cursor),
  };
}

function counted(post: Post, growth: number, eventCursor: string): Post {
  if (eventCursor <= post.replies.eventCursor) return post;
  return { ...post, replies: { totalCount: post.replies.totalCount + growth, eventCursor } };
}
