import type { Reply } from "parley-client";
import { t } from "../language/t";
import { PlaceWriting } from "../messages/PlaceWriting";
import { setTarget, TargetHint, useTarget, type Target } from "../messages/target";
import { authorsOf } from "../messages/usePeople";
import { useThreadPage } from "./thread";

interface Props {
  shown: Reply[];
  /** In a conversation, what to answer unless another of its replies is chosen. */
  defaultTarget?: Target;
  onSent: (target: Target | undefined) => void;
}

/** A post's one message box. It is outside the list, so that no change to the list can take it away. */
export function ReplyWriting({ shown, defaultTarget, onSent }: Props) {
  const { thread, post } = useThreadPage();
  const chosen = useTarget(post.id);
  const target = !defaultTarget || chosen?.conversationId === defaultTarget.conversationId ? chosen : defaultTarget;
  return (
    <PlaceWriting
      place={thread}
      settings={post.settings}
      shown={shown}
      draftName={`reply:${post.id}`}
      label={target ? t("Reply to {name}", { name: target.name }) : t("Write a reply")}
      format="MARKDOWN"
      placeId={post.id}
      people={authorsOf([post, ...shown])}
      replyToId={target?.id}
      refusal={post.isDeleted && !target ? t("This post was deleted, and takes no new conversations.") : undefined}
      onSent={() => {
        setTarget(post.id);
        onSent(target);
      }}
    >
      {target && target === chosen && <TargetHint placeId={post.id} target={target} />}
    </PlaceWriting>
  );
}
