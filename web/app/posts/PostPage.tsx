import { MessageCircle, Pin } from "lucide-react";
import { LiveThread, type ConversationOrder, type Reply } from "parley-client";
import { useStore } from "parley-client/react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useKeptList } from "../api/lists";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { refusalOf } from "../messages/PlaceWriting";
import { SkipToComposer } from "../messages/SkipToComposer";
import type { Target } from "../messages/target";
import { PlaceControls } from "../moderation/PlaceControls";
import { UnpinButton } from "../moderation/UnpinButton";
import { Items } from "../ui/Items";
import { Pending } from "../ui/states";
import { ConversationDialog } from "./ConversationDialog";
import { PostCard } from "./PostCard";
import { Preview } from "./Preview";
import { ReplyRow } from "./ReplyRow";
import { ReplyWriting } from "./ReplyWriting";
import { ThreadContext, useThreadPage } from "./thread";

const orders = [
  ["NEWEST_FIRST", t("Newest")],
  ["MOST_LIKED", t("Most liked")],
] as const;

export function PostPage({ id, replyId }: { id: string; replyId?: string }) {
  const [, navigate] = useLocation();
  const [order, setOrder] = useState<ConversationOrder>("NEWEST_FIRST");
  const [state, thread] = useKeptList(`thread:${id}:${order}`, () => new LiveThread(parley, { id, order }));
  const standing = useStore(thread.standing);

  // The post stays on the screen while another order loads.
  const [post, setPost] = useState(state.owner);
  if (state.owner !== post && state.status !== "loading") setPost(state.owner);
  if (!post) return <Pending state={state} onRetry={thread.refresh} missing={t("This post does not exist.")} />;

  /** Brings up the list in which the new reply will show. */
  function onSent(target: Target | undefined) {
    if (!target) return setOrder("NEWEST_FIRST");
    if (!state.items.some(({ id }) => id === target.conversationId)) navigate(`/posts/${id}/${target.id}`);
  }

  const { canModerate } = standing;
  const replies = state.items.flatMap(({ root, answers }) => [root, ...answers.nodes]);
  return (
    <ThreadContext value={{ thread, post, canModerate, takesAnswers: !refusalOf(post.settings, standing) }}>
      <div className="page thread">
        <SkipToComposer />
        <PostCard post={post} canModerate={canModerate} />
        <header className="heading">
          <h1>{t("Conversations")}</h1>
          {canModerate && <PlaceControls place={post} />}
          <div className="segments" role="group" aria-label={t("Order")}>
            {orders.map(([each, label]) => (
              <button key={each} aria-pressed={order === each} onClick={() => setOrder(each)}>
                {label}
              </button>
            ))}
          </div>
        </header>
        {post.pinnedReply && <PinnedReply reply={post.pinnedReply} />}
        <Items list={thread} icon={MessageCircle} whenEmpty={t("No replies yet.")}>
          {state.items.map((conversation) => (
            <Preview key={conversation.id} conversation={conversation} />
          ))}
        </Items>
        <footer className="card">
          <ReplyWriting shown={replies} onSent={onSent} />
        </footer>
      </div>
      {replyId && <ConversationDialog replyId={replyId} onClose={() => navigate(`/posts/${id}`, { replace: true })} />}
    </ThreadContext>
  );
}

function PinnedReply({ reply }: { reply: Reply }) {
  const { canModerate } = useThreadPage();
  return (
    <section className="card featured" aria-label={t("Pinned reply")}>
      <p className="label">
        <Pin /> {t("Pinned")} {canModerate && <UnpinButton messageId={reply.id} />}
      </p>
      <ReplyRow reply={reply} />
    </section>
  );
}
