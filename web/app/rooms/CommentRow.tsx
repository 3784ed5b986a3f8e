import { ReplyIcon } from "lucide-react";
import type { Comment, LiveRoom } from "parley-client";
import { memo, type MouseEvent } from "react";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { authorName, Byline } from "../messages/Byline";
import { MessageMenu } from "../messages/MessageMenu";
import { Reactions } from "../messages/Reactions";
import { focusComposer } from "../messages/SkipToComposer";
import { setTarget, targetOf } from "../messages/target";
import { useIsBlocked } from "../shell/blocks";
import { Avatar } from "../ui/Avatar";

interface Props {
  comment: Comment;
  live: LiveRoom;
  roomId: string;
  hostId?: string;
  isLinked: boolean;
  canModerate: boolean;
  canWrite: boolean;
}

export const CommentRow = memo(function CommentRow({
  comment,
  live,
  roomId,
  hostId,
  isLinked,
  canModerate,
  canWrite,
}: Props) {
  function answer({ currentTarget }: MouseEvent) {
    setTarget(roomId, targetOf(comment));
    focusComposer(currentTarget);
  }

  return (
    <article className="message comment" data-id={comment.id} aria-current={isLinked}>
      <Avatar user={comment.author} />
      <Byline message={comment}>
        {hostId && comment.author?.id === hostId && <span className="tag">{t("Host")}</span>}
      </Byline>
      <MessageMenu message={comment} moderatedPlaceId={canModerate ? roomId : undefined}>
        {canWrite ? (
          <button onClick={answer}>
            <ReplyIcon /> {t("Reply")}
          </button>
        ) : undefined}
      </MessageMenu>
      {comment.replyTo && <Answered comment={comment.replyTo} live={live} />}
      <Body message={comment} />
      <Reactions message={comment} />
    </article>
  );
});

function Answered({ comment, live }: { comment: NonNullable<Comment["replyTo"]>; live: LiveRoom }) {
  const isBlocked = useIsBlocked(comment.author?.id);
  if (comment.isDeleted) return <p className="answered">{t("This message was deleted.")}</p>;
  return (
    <button className="answered" onClick={() => void live.goTo({ around: comment.id })}>
      <strong>{t("to {name}", { name: authorName(comment) })}</strong> {!isBlocked && <bdi>{comment.body}</bdi>}
    </button>
  );
}
