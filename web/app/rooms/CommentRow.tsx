import type { Message } from "parley-client";
import { memo } from "react";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { MessageMenu } from "../messages/MessageMenu";
import { Avatar } from "../ui/Avatar";

interface Props {
  comment: Message;
  hostId?: string;
  isLinked: boolean;
  moderatedPlaceId?: string;
}

export const CommentRow = memo(function CommentRow({ comment, hostId, isLinked, moderatedPlaceId }: Props) {
  return (
    <article className="message comment" data-id={comment.id} aria-current={isLinked}>
      <Avatar user={comment.author} />
      <Byline message={comment}>
        {hostId && comment.author?.id === hostId && <span className="tag">{t("Host")}</span>}
      </Byline>
      <MessageMenu message={comment} moderatedPlaceId={moderatedPlaceId} />
      <Body message={comment} />
    </article>
  );
});
