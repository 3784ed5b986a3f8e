import { editMessage, setLiked, type Reply } from "parley-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSignIn } from "../account/useSignIn";
import { Actions } from "../Actions";
import { useDraft, useRequest, useSession, useTexts } from "../hooks";
import { linkTo } from "../page";
import { Body, Name, Problem, Time } from "../parts";
import { session } from "../session";
import { Composer } from "../writing/Composer";
import { useThreadPage } from "./thread";

export function Comment({ reply, isPinned }: { reply: Reply; isPinned?: boolean }) {
  const t = useTexts();
  const { client } = useSession();
  const { post, people, linkedId, canModerate, refusal, setTarget } = useThreadPage();
  const { id, author, replyTo, likeCount, viewerHasLiked } = reply;
  const [edit, setEdit] = useDraft(`edit:${id}`);
  const [whenSignedIn, signInForm] = useSignIn();
  const { run, problem } = useRequest();
  const article = useRef<HTMLElement>(null);
  const isLinked = id === linkedId && !isPinned;
  const focus = () => article.current?.focus({ preventScroll: true });

  useLayoutEffect(() => {
    if (!isLinked) return;
    article.current!.scrollIntoView({ block: "center" });
    article.current!.focus({ preventScroll: true });
  }, [isLinked]);

  const link = (to: string) => location.href.split("#")[0] + linkTo(to);
  const name = author?.name ?? t("anonymous");

  function answer() {
    // Safari gives a button no focus when it is clicked.
    focus();
    setTarget({ id, conversationId: reply.conversation.id, name });
  }

  return (
    <article
      class={replyTo && !isPinned ? "comment answer" : "comment"}
      data-id={id}
      tabIndex={-1}
      aria-current={isLinked}
      ref={article}
    >
      <span class="avatar" data-initial={[...(author?.name ?? "")][0]} />
      <div class="content">
        {reply.isDeleted ? (
          <p class="note">{t("deleted")}</p>
        ) : (
          <>
            <div class="row byline">
              <Name author={author} />
              {isPinned && <span class="tag">{t("pinned")}</span>}
              {replyTo &&
                (replyTo.isDeleted ? (
                  <span>{t("toDeleted")}</span>
                ) : (
                  <a href={link(replyTo.id)}>{t("to", { name: replyTo.author?.name ?? t("anonymous") })}</a>
                ))}
              <a href={link(id)} title={t("link")}>
                <Time at={reply.createdAt} />
              </a>
              {reply.editedAt && <span>{t("edited")}</span>}
            </div>
            {edit === undefined ? (
              <Body message={reply} />
            ) : (
              <Composer
                draftName={`edit:${id}`}
                label={t("edit")}
                action={t("save")}
                format={reply.format}
                people={[...(reply.mentions ?? []), ...people]}
                placeId={post?.id}
                takesFocus
                onSend={(draft) => editMessage(client, id, draft).then(focus)}
                onCancel={() => [setEdit(), focus()]}
              />
            )}
            <Actions
              message={reply}
              moderatedPlaceId={canModerate ? post?.id : undefined}
              isPinned={post?.pinnedReply?.id === id}
              onEdit={() => setEdit(reply.body)}
            >
              <button
                class="quiet"
                aria-pressed={viewerHasLiked}
                onClick={() => whenSignedIn(() => run(() => setLiked(session.state.client, reply, !viewerHasLiked)))}
              >
                {t("like")} {likeCount > 0 && likeCount}
              </button>
              {!refusal && (
                <button class="quiet" onClick={answer}>
                  {t("reply")}
                </button>
              )}
            </Actions>
            <Problem text={problem} />
            {signInForm}
          </>
        )}
      </div>
    </article>
  );
}
