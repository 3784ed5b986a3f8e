import { InMemoryCache } from "@apollo/client";
import { paged } from "./lists";

export const cache = new InMemoryCache({
  possibleTypes: { Message: ["Post", "Reply", "Comment", "DirectMessage"] },
  typePolicies: {
    Query: {
      fields: {
        posts: paged(),
        rooms: paged(),
        bans: paged("placeId"),
      },
    },
    Post: { fields: { conversations: paged("order") } },
    // A conversation's preview leaves the root out, and its dialog does not.
    Conversation: { fields: { replies: paged("includeRoot") } },
    Viewer: { fields: { notifications: paged("kind"), chats: paged("first") } },
    Chat: { fields: { messages: paged("order") } },
  },
});
