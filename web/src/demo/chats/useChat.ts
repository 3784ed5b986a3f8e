import { useApolloClient, useQuery } from "@apollo/client/react";
import { useEffect, useSyncExternalStore } from "react";
import { attempt } from "../api/errors";
import { ChatDocument, ChatEventsDocument, MarkChatReadDocument } from "../gql";
import { append } from "../api/lists";
import { useEvents } from "../api/useEvents";

/** The viewer's messages with one user, kept current and marked read as they are seen. */
export function useChat(userId: string) {
  const apollo = useApolloClient();
  const query = useQuery(ChatDocument, { variables: { userId } });
  const viewer = query.data?.viewer;
  const chat = viewer?.chat;
  const chatId = chat?.id;

  useEvents(ChatEventsDocument, { chatId, after: (chat?.messages ?? viewer?.chats)?.eventCursor }, (event) => {
    if (event.__typename !== "DirectMessageAdded" || event.edge.node.chat.with.id !== userId) return;
    if (chat) append(apollo.cache, { owner: chat, field: "messages" }, event.edge.node);
    else attempt(query.refetch());
  });

  const isVisible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  const through = chat?.unreadCount ? chat.messages.nodes.findLast(({ isDeleted }) => !isDeleted)?.id : undefined;
  useEffect(() => {
    if (isVisible && chatId && through)
      attempt(apollo.mutate({ mutation: MarkChatReadDocument, variables: { chatId, through } }));
  }, [apollo, isVisible, chatId, through]);

  return query;
}

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
