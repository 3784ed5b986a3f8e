import { useState, type SubmitEvent } from "react";
import { explain } from "../api/errors";
import { newIdempotencyKey } from "../api/idempotencyKey";
import { sampleUsers } from "../api/session";
import { useViewer } from "../shell/viewer";
import { MentionField } from "./MentionField";
import { mentionedIds, type Named } from "./mentions";

export interface Draft {
  body: string;
  mentionIds: string[];
  idempotencyKey: string;
}

interface Props {
  label: string;
  action: string;
  initialBody?: string;
  people?: Named[];
  autoFocus?: boolean;
  waitSeconds?: number;
  onSend: (draft: Draft) => Promise<unknown>;
}

// The key changes with the text and at no other time, so sending again after a failure cannot write twice.
const withNewKey = (body: string) => ({ body, idempotencyKey: newIdempotencyKey() });

export function Composer({
  label,
  action,
  initialBody = "",
  people = sampleUsers,
  autoFocus,
  waitSeconds = 0,
  onSend,
}: Props) {
  const viewer = useViewer();
  const [draft, setDraft] = useState(() => withNewKey(initialBody));
  const [isSending, setSending] = useState(false);
  const [problem, setProblem] = useState("");
  const canSend = draft.body.trim() !== "" && !isSending && waitSeconds === 0;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!canSend) return;
    setSending(true);
    setProblem("");
    onSend({ ...draft, mentionIds: mentionedIds(draft.body, people) })
      .then(() => setDraft((now) => withNewKey(typedSince(draft.body, now.body))))
      .catch((error) => setProblem(explain(error)))
      .finally(() => setSending(false));
  }

  if (!viewer) return <p className="notice">You are a guest. Choose a user at the top right to join in.</p>;
  return (
    <form className="composer" onSubmit={submit}>
      <MentionField
        label={label}
        value={draft.body}
        people={people}
        autoFocus={autoFocus}
        onChange={(body) => setDraft(withNewKey(body))}
      />
      <button className="primary" disabled={!canSend}>
        {waitSeconds > 0 ? `Wait ${waitSeconds}s` : action}
      </button>
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}

/** A quick typist has begun the next message before the last one is acknowledged. */
function typedSince(sent: string, now: string): string {
  return now.startsWith(sent) ? now.slice(sent.length) : now;
}
