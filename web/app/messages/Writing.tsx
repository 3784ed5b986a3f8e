import type { Draft, Outbox } from "parley-client";
import { useDraft } from "parley-client/react";
import type { ReactNode } from "react";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { askToSignIn } from "../shell/SignInDialog";
import { useViewer } from "../shell/viewer";
import { Composer, type ComposerProps } from "./Composer";
import { Unsent } from "./Unsent";

export interface WritingProps extends Omit<ComposerProps, "onSend" | "isClosed"> {
  outbox: Outbox;
  /** The IDs of the messages on the screen, which need not show as unsent too. */
  shown: { id: string }[];
  /** Why the viewer cannot write here now. */
  refusal?: string;
  replyToId?: string;
  onSent?: () => void;
  children?: ReactNode;
}

/** The message box under the viewer's unsent messages, or the reason that they cannot write. */
export function Writing({ outbox, shown, refusal, replyToId, onSent, children, ...composer }: WritingProps) {
  const viewer = useViewer();
  const [text] = useDraft(parley, composer.draftName);

  function send(draft: Draft): boolean {
    const isTaken = outbox.send({ ...draft, replyToId });
    if (isTaken) onSent?.();
    return isTaken;
  }

  return (
    <div className="writing">
      <Unsent outbox={outbox} shown={shown} people={composer.people} limit={composer.limit} />
      <div role="status">
        {refusal && (
          <p className="notice" tabIndex={-1}>
            {refusal}
          </p>
        )}
      </div>
      {!viewer && !refusal && (
        <button className="notice" onClick={askToSignIn}>
          {t("Sign in to write")}
        </button>
      )}
      {/* What was typed before a lock or a ban stays in view. */}
      {viewer && (!refusal || text) && (
        <>
          {!refusal && children}
          <Composer {...composer} isClosed={Boolean(refusal)} onSend={send} />
        </>
      )}
    </div>
  );
}
