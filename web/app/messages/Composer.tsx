import { Eye } from "lucide-react";
import { splitMentions, type BodyFormat, type Draft, type Mention } from "parley-client";
import { useDraft } from "parley-client/react";
import { useState, useTransition, type SubmitEvent } from "react";
import { explain } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { MarkdownPreview } from "./MarkdownPreview";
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
  /** The post or room, whose writers are suggested first. */
  placeId?: string;
  format?: BodyFormat;
  waitSeconds?: number;
  isClosed?: boolean;
  onType?: () => void;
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
    placeId,
    format,
    waitSeconds = 0,
    isClosed,
    onType,
    onSend,
  } = props;
  const [text = initialText, setText] = useDraft(parley, draftName);
  const people = usePeople(props.people);
  const [problem, setProblem] = useState("");
  const [wantsPreview, setWantsPreview] = useState(false);
  const [isSending, startSending] = useTransition();
  const excess = text.length > limit ? [...characters.segment(text)].length - limit : 0;
  const canSend = text.trim() !== "" && excess <= 0 && waitSeconds === 0 && !isClosed && !isSending;

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    event.currentTarget.querySelector("textarea")?.focus();
    if (!canSend) return;
    const knownUsers = people && splitMentions(text, people.all).flatMap(({ user }) => user ?? []);
    const outcome = onSend({ body: text, format, knownUsers });
    setProblem(outcome ? "" : t("Too many messages are waiting to be sent."));
    if (outcome === true) setText(undefined);
    else if (outcome)
      startSending(() => outcome.then(() => setText(undefined)).catch((error) => setProblem(explain(error))));
  }

  const message =
    excess > 0 ? t("{count} character too many.|{count} characters too many.", { count: excess }) : problem;
  return (
    <form className="composer" onSubmit={submit}>
      {wantsPreview && text.trim() && excess <= 0 && <MarkdownPreview text={text} />}
      <MentionField
        label={label}
        value={text}
        people={people}
        placeId={placeId}
        isReadOnly={isSending}
        onChange={(typed) => {
          setText(typed === initialText ? undefined : typed);
          if (typed && !isClosed) onType?.();
        }}
      />
      {format === "MARKDOWN" && (
        <button
          type="button"
          className="icon"
          aria-label={t("Preview Markdown")}
          title={t("Preview Markdown")}
          aria-pressed={wantsPreview}
          onClick={() => setWantsPreview(!wantsPreview)}
        >
          <Eye />
        </button>
      )}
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
