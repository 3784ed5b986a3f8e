import { LiveConversation, type ConversationPreview, type Outgoing } from "parley-client";
import { useMemo, useRef, useState } from "preact/hooks";
import { useLoaded, useSession, useTexts } from "../hooks";
import { Failure, More } from "../parts";
import { Composer } from "../writing/Composer";
import { Unsent } from "../writing/Unsent";
import { Comment } from "./Comment";
import { useThreadPage, type Target } from "./thread";

interface Props {
  id: string;
  preview: ConversationPreview | undefined;
  /** The whole conversation, if the page's address links into it. */
  linked: LiveConversation | undefined;
  unsent: Outgoing[];
}

/** A comment with its newest answers, or with all of them once the reader asks. */
export function Conversation({ id, preview, linked, unsent }: Props) {
  const t = useTexts();
  const { client } = useSession();
  const { thread, target, draftName } = useThreadPage();
  const section = useRef<HTMLElement>(null);
  const [openedAt, setOpenedAt] = useState<string>();
  const opened = useMemo(
    () => (openedAt ? new LiveConversation(client, { replyId: openedAt, position: "start" }) : undefined),
    [client, openedAt],
  );
  const list = linked ?? opened;
  const state = useLoaded(list);
  const whole = state?.status === "ready" ? list : undefined;
  const replies = whole && state ? state.items : preview ? [preview.root, ...preview.answers.nodes] : [];
  const hasHidden = !whole && preview && preview.answers.totalCount > preview.answers.nodes.length;
  const keepFocus = () => section.current?.focus({ preventScroll: true });

  return (
    <section class="conversation" data-id={id} tabIndex={-1} ref={section}>
      {whole && <More list={whole} earlier />}
      {replies.flatMap((reply, i) => [
        <Comment key={reply.id} reply={reply} />,
        i === 0 && hasHidden && (
          <button key="all" class="quiet answer" onClick={() => [setOpenedAt(reply.id), keepFocus()]}>
            {t("viewConversation", { count: preview.answers.totalCount })}
          </button>
        ),
      ])}
      {whole && <More list={whole} />}
      {state?.status === "failed" && <Failure error={state.error!} onRetry={() => list?.refresh()} />}
      <div class="answer">
        <Unsent
          outbox={thread.outbox}
          messages={unsent.filter(({ messageId }) => !replies.some(({ id }) => id === messageId))}
          draftName={draftName}
        />
        {target?.conversationId === id && (
          <AnswerComposer
            target={target}
            onClose={(isSent) => {
              keepFocus();
              if (isSent && whole?.state.hasNext) void whole.goTo("end");
            }}
          />
        )}
      </div>
    </section>
  );
}

/** The one box for answers. Its text moves with it to whichever comment the reader chooses. */
export function AnswerComposer({ target, onClose }: { target: Target; onClose?: (isSent: boolean) => void }) {
  const t = useTexts();
  const { post, draftName, people, refusal, setTarget, send } = useThreadPage();

  function close(isSent: boolean) {
    setTarget();
    onClose?.(isSent);
  }

  return (
    <Composer
      key={target.id}
      draftName={`answer:${draftName}`}
      label={t("replyTo", { name: target.name })}
      format="MARKDOWN"
      people={people}
      placeId={post?.id}
      refusal={refusal}
      takesFocus
      onSend={(draft) => {
        const isTaken = send({ ...draft, replyToId: target.id });
        if (isTaken) close(true);
        return isTaken;
      }}
      onCancel={() => close(false)}
    />
  );
}
