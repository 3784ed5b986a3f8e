import { useState, useTransition, type ReactNode, type SubmitEvent } from "react";
import { explain } from "../api/errors";
import { Dialog } from "./Dialog";

/** A form's text fields by name. A checkbox is present only when it is checked. */
export type Fields = Partial<Record<string, string>>;

interface Props {
  title: string;
  action: string;
  isDestructive?: boolean;
  onSubmit: (fields: Fields) => unknown;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that closes once its form has been sent, and otherwise says why it could not be. */
export function FormDialog({ title, action, isDestructive, onSubmit, onClose, children }: Props) {
  const [problem, setProblem] = useState("");
  const [isSending, startSending] = useTransition();

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isSending) return;
    const fields = Object.fromEntries(new FormData(event.currentTarget)) as Fields;
    startSending(async () => {
      try {
        await onSubmit(fields);
        onClose();
      } catch (error) {
        setProblem(explain(error));
      }
    });
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form className="fields" onSubmit={submit}>
        {children}
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
        <button className={isDestructive ? "primary danger" : "primary"} aria-disabled={isSending}>
          {action}
        </button>
      </form>
    </Dialog>
  );
}
