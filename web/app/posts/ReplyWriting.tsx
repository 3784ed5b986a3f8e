import { X } from "lucide-react";
import type { Reply } from "parley-client";
import { t } from "../language/t";
import { PlaceWriting } from "../messages/PlaceWriting";
import { focusComposer } from "../messages/SkipToComposer";
import { authorsOf } from "../messages/usePeople";
import { useTarget, useThreadPage, type Target } from "./thread";

interface Props {
  shown: Reply[];
  /** In a conversation, what to answer unless another of its replies is chosen. */
  defaultTarget?: Target;
  onSent: (target: Target | undefined) => void;
}

/** A post's one message box. It is outside the list, so that no change to the list can take it away. */
export function ReplyWriting({ shown, defaultTarget, onSent }: Props) {
  const { thread, post } = useThreadPage();
  const [chosen, setChosen] = useTarget(post.id);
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
        setChosen(undefined);
        onSent(target);
      }}
    >
      {target && target === chosen && (
        <p className="hint target">
          <span>
            <strong>{t("Reply to {name}", { name: target.name })}</strong> <bdi>{target.excerpt}</bdi>
          </span>
          <button
            className="icon"
            aria-label={t("Stop answering {name}", { name: target.name })}
            onClick={({ currentTarget }) => {
              focusComposer(currentTarget);
              setChosen(undefined);
            }}
          >
            <X />
          </button>
        </p>
      )}
    </PlaceWriting>
  );
}
