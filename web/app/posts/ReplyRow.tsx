import { Link2, ReplyIcon } from "lucide-react";
import type { Reply } from "parley-client";
import type { MouseEvent } from "react";
import { flushSync } from "react-dom";
import { Link } from "wouter";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { authorName, Byline } from "../messages/Byline";
import { LikeButton } from "../messages/LikeButton";
import { MessageMenu } from "../messages/MessageMenu";
import { Reactions } from "../messages/Reactions";
import { focusComposer } from "../messages/SkipToComposer";
import { setTarget, targetOf } from "../messages/target";
import { askToSignIn } from "../shell/SignInDialog";
import { useViewer } from "../shell/viewer";
import { Avatar } from "../ui/Avatar";
import { useThreadPage } from "./thread";

const justSentMs = 5000;

interface Props {
  reply: Reply;
  isLinked?: boolean;
  /** Whether to scroll to it if the viewer has just sent it. */
  revealsOwn?: boolean;
  onFollowLink?: (replyId: string) => void;
}

function revealIfJustSent(row: HTMLElement | null) {
  const createdAt = row?.querySelector("time")?.dateTime ?? "";
  if (parley.now() - Date.parse(createdAt) < justSentMs) row?.scrollIntoView({ block: "nearest" });
}

export function ReplyRow({ reply, isLinked, revealsOwn, onFollowLink }: Props) {
  const viewer = useViewer();
  const { post, canModerate, takesAnswers } = useThreadPage();
  const { id, author, replyTo } = reply;

  function answer({ currentTarget }: MouseEvent) {
    if (!viewer) return askToSignIn();
    flushSync(() => setTarget(post.id, targetOf(reply)));
    focusComposer(currentTarget);
  }

  const isOwn = viewer !== null && author?.id === viewer.user.id;
  return (
    <article
      className="message"
      data-id={id}
      aria-current={isLinked}
      ref={revealsOwn && isOwn ? revealIfJustSent : undefined}
    >
      <Avatar user={author} />
      <Byline message={reply}>
        {replyTo?.isDeleted && <span>{t("to a deleted reply")}</span>}
        {replyTo && !replyTo.isDeleted && (
          <Link href={`/posts/${post.id}/${replyTo.id}`} onClick={() => onFollowLink?.(replyTo.id)}>
            {t("to {name}", { name: authorName(replyTo) })}
          </Link>
        )}
      </Byline>
      <MessageMenu message={reply} moderatedPlaceId={canModerate ? post.id : undefined}>
        <Link href={`/posts/${post.id}/${id}`}>
          <Link2 /> {t("Link to this reply")}
        </Link>
      </MessageMenu>
      <Body message={reply} />
      <Reactions message={reply} />
      {!reply.isDeleted && (
        <footer>
          <LikeButton message={reply} />
          {takesAnswers && !post.isDeleted && (
            <button className="quiet" onClick={answer}>
              <ReplyIcon /> {t("Reply")}
            </button>
          )}
        </footer>
      )}
    </article>
  );
}
