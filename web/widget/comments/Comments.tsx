import { LiveConversation, LiveThread, type ConversationOrder, type Draft } from "parley-client";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Account } from "../account/Account";
import { useCanSignIn } from "../account/useSignIn";
import { updateCounts } from "../counts";
import { useDraft, useLoaded, useSession, useStore, useTexts } from "../hooks";
import { Moderation } from "../Moderation";
import type { PostName } from "../page";
import { Failure, More } from "../parts";
import { session } from "../session";
import { Composer } from "../writing/Composer";
import { refusalOf, Unsent } from "../writing/Unsent";
import { Comment } from "./Comment";
import { AnswerComposer, Conversation } from "./Conversation";
import { ThreadContext, type Target } from "./thread";

const pageSize = 20;
const orders = { newest: "NEWEST_FIRST", oldest: "OLDEST_FIRST", liked: "MOST_LIKED" } as const;

interface Props {
  name: PostName;
  linkedId: string | undefined;
  firstOrder: string | null;
}

export function Comments({ name: givenName, linkedId, firstOrder }: Props) {
  const t = useTexts();
  const { client, viewer } = useSession();
  const canSignIn = useCanSignIn();
  const [name] = useState(givenName);
  const [order, setOrder] = useState<ConversationOrder>(orders[firstOrder as keyof typeof orders] ?? "NEWEST_FIRST");
  // Signing in starts a new list, which must reach as far as the one that the reader was in.
  const [reached] = useState(() => ({ count: pageSize }));
  const thread = useMemo(
    () => new LiveThread(client, { ...name, order, pageSize: reached.count }),
    [client, name, order, reached],
  );
  const linked = useMemo(
    () => (linkedId ? new LiveConversation(client, { replyId: linkedId }) : undefined),
    [client, linkedId],
  );
  const state = useLoaded(thread);
  const linkedConversation = useLoaded(linked)?.owner;
  const standing = useStore(thread.standing);
  const outgoing = useStore(thread.outbox);
  const draftName = JSON.stringify(name);
  const [targetJson, setTargetJson] = useDraft(`target:${draftName}`);
  const [answered, setAnswered] = useState<Target[]>([]);
  const count = state?.owner?.replies.totalCount;
  useEffect(() => updateCounts(name, count), [name, count]);

  if (!state) return <p class="note">{t("loading")}</p>;
  if (state.status === "failed") return <Failure error={state.error!} onRetry={thread.refresh} />;

  const { owner: post, items } = state;
  Object.assign(reached, { count: Math.max(pageSize, items.length) });
  const replies = items.flatMap(({ root, answers }) => [root, ...answers.nodes]);
  const linkedTo = linkedConversation?.post.id === post?.id ? linkedConversation?.id : undefined;
  const ids = items.map(({ id }) => id);
  if (linkedTo && !ids.includes(linkedTo)) ids.unshift(linkedTo);
  const target = targetJson ? (JSON.parse(targetJson) as Target) : undefined;

  const unsent = outgoing.filter(({ messageId }) => !replies.some(({ id }) => id === messageId));
  /** The conversation on the screen that an unsent message belongs in. */
  function homeOf({ replyToId }: Draft): string | undefined {
    const id =
      answered.find(({ id }) => id === replyToId)?.conversationId ??
      replies.find(({ id }) => id === replyToId)?.conversation.id;
    return ids.find((each) => each === id);
  }

  function send(draft: Draft): boolean {
    if (draft.replyToId && target) setAnswered([target, ...answered].slice(0, 50));
    else if (order !== "NEWEST_FIRST" && thread.state.hasNext) setOrder("NEWEST_FIRST");
    // The reader may have signed in since this was rendered.
    return session.state.client.outbox("key" in name ? { postKey: name.key } : { postUrl: name.url }).send(draft);
  }

  const { canModerate } = standing;
  const refusal = post?.isDeleted
    ? t("closed")
    : viewer === null && !canSignIn
      ? t("signInOnSite")
      : refusalOf(t, post?.settings, standing);
  const people = replies.flatMap(({ author }) => author ?? []);
  const setTarget = (next?: Target) => setTargetJson(next && JSON.stringify(next));
  return (
    <ThreadContext.Provider
      value={{ thread, post, draftName, people, linkedId, canModerate, refusal, target, setTarget, send }}
    >
      <div class="comments" tabIndex={-1}>
        <div class="row heading">
          <h2 aria-live="polite">{t("count", { count: count ?? 0 })}</h2>
          {items.length > 1 && (
            <select
              aria-label={t("order")}
              value={order}
              onChange={({ currentTarget }) => setOrder(currentTarget.value as ConversationOrder)}
            >
              {Object.entries(orders).map(([label, value]) => (
                <option key={value} value={value}>
                  {t(label as keyof typeof orders)}
                </option>
              ))}
            </select>
          )}
        </div>
        {post && canModerate && <Moderation place={post} />}
        <Composer
          draftName={draftName}
          label={t("write")}
          format="MARKDOWN"
          people={people}
          placeId={post?.id}
          refusal={refusal}
          onSend={send}
        />
        {!refusal && (standing.needsApproval || (!canModerate && post?.settings.requiresApproval)) && (
          <p class="note">{t("needsApproval")}</p>
        )}
        <Account />
        <Unsent outbox={thread.outbox} messages={unsent.filter(({ draft }) => !homeOf(draft))} draftName={draftName} />
        {target && !ids.includes(target.conversationId) && <AnswerComposer target={target} />}
        {post?.pinnedReply && (
          <section class="panel" aria-label={t("pinned")}>
            <Comment reply={post.pinnedReply} isPinned />
          </section>
        )}
        <More list={thread} earlier />
        {ids.map((id) => (
          <Conversation
            key={id}
            id={id}
            preview={items.find((each) => each.id === id)}
            linked={id === linkedTo ? linked : undefined}
            unsent={unsent.filter(({ draft }) => homeOf(draft) === id)}
          />
        ))}
        <More list={thread} />
      </div>
    </ThreadContext.Provider>
  );
}
