import { useQuery } from "@apollo/client/react";
import { MessageCircle, Pin, SearchX } from "lucide-react";
import { useState } from "react";
import { PostPageDocument, type ConversationOrder, type ReplyFragment } from "../gql";
import { PlaceControls } from "../moderation/PlaceControls";
import { UnpinButton } from "../moderation/UnpinButton";
import { ShowMore } from "../ui/More";
import { Empty, Pending } from "../ui/states";
import { ConversationDialog } from "./ConversationDialog";
import { LinkedReply } from "./LinkedReply";
import { PostCard } from "./PostCard";
import { Preview } from "./Preview";
import { Reply, ReplyComposer } from "./Reply";
import { ThreadContext, useThread } from "./thread";
import { usePostEvents } from "./usePostEvents";

export function PostPage({ id, replyId }: { id: string; replyId?: string }) {
  const [order, setOrder] = useState<ConversationOrder>("NEWEST_FIRST");
  const [conversationId, viewConversation] = useState<string>();
  const query = useQuery(PostPageDocument, { variables: { id, order } });
  usePostEvents(id, query.data?.post?.conversations.eventCursor);

  // The old order stays on screen while the new one loads.
  const data = query.data ?? (query.error ? undefined : query.previousData);
  if (!data) return <Pending query={query} />;
  const { post } = data;
  if (!post) return <Empty icon={SearchX}>This post does not exist.</Empty>;

  const conversations = post.conversations.nodes.filter(
    ({ root, preview }) => !root.isDeleted || preview.totalCount > 0,
  );
  return (
    <ThreadContext value={{ postId: id, canModerate: post.viewerCanModerate, viewConversation }}>
      <div className="page">
        <PostCard post={post} />
        {replyId && <LinkedReply id={replyId} />}
        <div className="card">
          {post.settings.isLocked && !post.viewerCanModerate ? (
            <p className="notice">Replies are closed.</p>
          ) : (
            <ReplyComposer label="Write a reply" />
          )}
        </div>
        <header className="heading">
          <h1>Conversations</h1>
          {post.viewerCanModerate && <PlaceControls placeId={id} settings={post.settings} />}
          <div className="segments" role="group" aria-label="Order">
            <button aria-pressed={order === "NEWEST_FIRST"} onClick={() => setOrder("NEWEST_FIRST")}>
              Newest
            </button>
            <button aria-pressed={order === "MOST_LIKED"} onClick={() => setOrder("MOST_LIKED")}>
              Most liked
            </button>
          </div>
        </header>
        {post.pinnedReply && <PinnedReply reply={post.pinnedReply} />}
        {conversations.map((conversation) => (
          <Preview key={conversation.id} conversation={conversation} />
        ))}
        {conversations.length === 0 && <Empty icon={MessageCircle}>No replies yet.</Empty>}
        <ShowMore pageInfo={post.conversations.pageInfo} query={query} />
      </div>
      {conversationId && <ConversationDialog id={conversationId} onClose={() => viewConversation(undefined)} />}
    </ThreadContext>
  );
}

function PinnedReply({ reply }: { reply: ReplyFragment }) {
  const { canModerate } = useThread();
  return (
    <section className="card featured" aria-label="Pinned reply">
      <p className="label">
        <Pin /> Pinned {canModerate && <UnpinButton messageId={reply.id} />}
      </p>
      <Reply reply={reply} />
    </section>
  );
}
