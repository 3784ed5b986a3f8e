export {
  deleteMessage,
  editMessage,
  reportMessage,
  setLiked,
  setPinned,
  setReaction,
  updateProfile,
} from "./actions.js";
export type { Activity, ActivityState, Signal } from "./activity.js";
export { LiveBlocks } from "./blocks.js";
export { showBody } from "./body.js";
export { LiveChat, type Chat, type ChatOptions } from "./chat.js";
export { LiveChats, type ChatSummary } from "./chats.js";
export { createParleyClient, type Operation, type ParleyClient, type ParleyOptions } from "./client.js";
export { completeMention, hasName, partialMention, partialName } from "./completion.js";
export { LiveConversation, type Conversation, type ConversationOptions } from "./conversation.js";
export type { Destination, Draft } from "./delivery.js";
export type { Drafts } from "./drafts.js";
export { ParleyError, SubscriptionError } from "./errors.js";
export { LiveMessages, type ListedMessage, type MessagesOptions } from "./feed.js";
export {
  LiveFollowed,
  LiveFollowing,
  LiveReadReceipts,
  type Following,
  type FollowLevel,
  type ReadReceipt,
} from "./following.js";
export { canUpload, uploadImage, type UploadedImage } from "./images.js";
export { LiveInbox, type InboxOptions, type Notification } from "./inbox.js";
export { LiveList, type ListState } from "./list.js";
export { splitMentions } from "./mentions.js";
export { LiveThread } from "./liveThread.js";
export type {
  BodyFormat,
  Comment,
  HostData,
  Likes,
  LinkedMessage,
  Member,
  Mention,
  Message,
  PlaceSettings,
  Reaction,
  Reply,
  Revision,
  User,
} from "./messages.js";
export { mutate } from "./mutate.js";
export { LiveNoticeCounts, LiveNotices, type Notice, type NoticeCount, type NoticesOptions } from "./notices.js";
export type { Outbox, Outgoing } from "./outbox.js";
export { findUsers, mentionedIds } from "./people.js";
export type { ConversationPreview } from "./preview.js";
export { LiveReminders, type Reminder, type ReminderKind } from "./reminders.js";
export type { Observer } from "./resume.js";
export { backoffMs, keepTrying, Retry, sleep } from "./retry.js";
export { onRevision } from "./revisions.js";
export { LiveRoom, type Room, type RoomOptions } from "./room.js";
export type { KeyValueStorage } from "./saved.js";
export { newIdempotencyKey } from "./savedMessages.js";
export { Session, type SessionState, type Viewer } from "./session.js";
export type { SignInMethod, Site } from "./site.js";
export type { Status } from "./socket.js";
export type { ListSource, Page, PageArguments, Position } from "./source.js";
export type { Ban, Standing, StandingState } from "./standing.js";
export { Store, Value, type Readable } from "./store.js";
export { claimsOf, subjectOf } from "./token.js";
export { destinationOf, type ConversationOrder, type Post, type ThreadOptions } from "./thread.js";
