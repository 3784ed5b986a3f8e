import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { t } from "../language/t";

interface Props {
  title: string;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

/** A modal that is open while it is mounted. Focus goes to its form's first field, and returns when it closes. */
export function Dialog({ title, className, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>(":scope > form :is(textarea, input)")?.focus();
    return () => dialog.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={className}
      aria-labelledby={titleId}
      onClose={({ target }) => target === ref.current && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <button className="icon" aria-label={t("Close")} onClick={onClose}>
          <X />
        </button>
      </header>
      {children}
    </dialog>
  );
}
