import { mentionedIds, type Draft, type Mention } from "parley-client";
import { useDraft } from "parley-client/react";
import { useState, useTransition, type SubmitEvent } from "react";
import { explain } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { MentionField } from "./MentionField";
import { usePeople } from "./usePeople";

/** The most characters in a message, and in a room's comment. */
export const maxLength = { message: 10_000, comment: 500 };

export interface ComposerProps {
  /** The text is kept under this name until it is sent. */
  draftName: string;
  label: string;
  action?: string;
  initialText?: string;
  limit?: number;
  /** Who is likely to be mentioned. Without it, nobody can be. */
  people?: Mention[];
  waitSeconds?: number;
  isClosed?: boolean;
  /** Returns whether an outbox took the message, or else a request for which the text is held until it succeeds. */
  onSend: (draft: Draft) => boolean | Promise<unknown>;
}

const characters = new Intl.Segmenter();

export function Composer(props: ComposerProps) {
  const {
    draftName,
    label,
    action = t("Send"),
    initialText = "",
    limit = maxLength.message,
    waitSeconds = 0,
    isClosed,
    onSend,
  } = props;
  const [text = initialText, setText] = useDraft(parley, draftName);
  const people = usePeople(props.people);
  const [problem, setProblem] = useState("");
  const [isSending, startSending] = useTransition();
  const excess = text.length > limit ? [...characters.segment(text)].length - limit : 0;
  const canSend = text.trim() !== "" && excess <= 0 && waitSeconds === 0 && !isClosed && !isSending;

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    event.currentTarget.querySelector("textarea")?.focus();
    if (!canSend) return;
    const outcome = onSend({ body: text, mentionIds: props.people && mentionedIds(text, people.all) });
    setProblem(outcome ? "" : t("Too many messages are waiting to be sent."));
    if (outcome === true) setText(undefined);
    else if (outcome)
      startSending(() => outcome.then(() => setText(undefined)).catch((error) => setProblem(explain(error))));
  }

  const message =
    excess > 0 ? t("{count} character too many.|{count} characters too many.", { count: excess }) : problem;
  return (
    <form className="composer" onSubmit={submit}>
      <MentionField
        label={label}
        value={text}
        people={people}
        isReadOnly={isSending}
        onChange={(typed) => setText(typed === initialText ? undefined : typed)}
      />
      <button className="primary" disabled={!canSend}>
        {waitSeconds > 0 ? t("Wait {count}s", { count: waitSeconds }) : action}
      </button>
      {message && (
        <p className="problem" role="alert">
          {message}
        </p>
      )}
    </form>
  );
}
