// What people write, as the lists hold it, each type beside the selection that reads it.

export interface User {
  id: string;
  name: string;
  avatarUrl: string | null;
  /** They typed a name, and nobody vouches for it. */
  isVisitor: boolean;
}
export const userFields = "id name avatarUrl isVisitor";

export type Mention = Pick<User, "id" | "name">;

export type BodyFormat = "PLAIN" | "MARKDOWN";

export interface Message {
  __typename: "Post" | "Reply" | "Comment" | "DirectMessage";
  id: string;
  author: User | null;
  body: string;
  format: BodyFormat;
  /** Safe to put in a page as it is. `showBody` does that, and marks the mentions. */
  bodyHtml: string;
  /** What its author attached. */
  data: unknown;
  /** What an admin attached. */
  trustedData: unknown;
  /** A direct message has none. */
  mentions?: Mention[];
  createdAt: string;
  editedAt: string | null;
  isDeleted: boolean;
}
const mentions = ["Post", "Reply", "Comment"].map((type) => `... on ${type} { mentions { id name } }`).join(" ");
export const messageFields = `... on Message { __typename id author { ${userFields} }
  body format bodyHtml data trustedData createdAt editedAt isDeleted ${mentions} }`;

/** With what a link to it needs: a reply has its `post`, and a comment its `room`. */
export interface LinkedMessage extends Message {
  post?: { id: string; key: string | null };
  room?: { id: string };
}
export const linkedMessageFields = `${messageFields} ... on Reply { post { id key } } ... on Comment { room { id } }`;

export interface Likes {
  likeCount: number;
  viewerHasLiked: boolean;
}

export interface Reply extends Message, Likes {
  conversation: { id: string };
  /** Null when it answers the post. */
  replyTo: { id: string; isDeleted: boolean; author: Mention | null } | null;
}
export const replyFields = `${messageFields} likeCount viewerHasLiked conversation { id } replyTo { id isDeleted author { id name } }`;

export interface PlaceSettings {
  isLocked: boolean;
  slowModeSeconds: number;
  requiresApproval: boolean;
}
export const settingsFields = "settings { isLocked slowModeSeconds requiresApproval }";

/** Returns a message as it is after some change, or the same object if the change is not about it. */
export type Revision = <T extends Message>(message: T) => T;

/** A page can be newer than an event that arrives after it, so an edit never replaces a later one. */
export function edited(edit: Message): Revision {
  return (message) => {
    const isNews = message.id === edit.id && !message.isDeleted && (edit.editedAt ?? "") >= (message.editedAt ?? "");
    return isNews ? { ...message, ...edit } : message;
  };
}

const erased = { isDeleted: true, author: null, body: "", bodyHtml: "", data: null, trustedData: null, mentions: [] };

export function deleted(ids: string[]): Revision {
  const gone = new Set(ids);
  return (message) => {
    const { replyTo } = message as Partial<Reply>;
    if (replyTo && gone.has(replyTo.id))
      message = { ...message, replyTo: { ...replyTo, isDeleted: true, author: null } };
    return gone.has(message.id) ? { ...message, ...erased } : message;
  };
}

export function liked(id: string, likes: Likes): Revision {
  return (message) => (message.id === id ? { ...message, ...likes } : message);
}
