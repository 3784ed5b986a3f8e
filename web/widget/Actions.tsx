import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { MenuProps } from "./ActionMenu";
import { useSession, useTexts, type TextName } from "./hooks";
import { lazy } from "./lazy";

const ActionMenu = lazy(async () => (await import("./ActionMenu")).ActionMenu);

/** The buttons under a message, and one more that opens its menu. */
export function Actions({ children, ...menu }: MenuProps & { children?: ComponentChildren }) {
  const t = useTexts();
  const { viewer } = useSession();
  const [isOpen, setOpen] = useState(false);
  const [outcome, setOutcome] = useState<TextName>();
  const toggle = useRef<HTMLButtonElement>(null);

  function close(said?: TextName) {
    setOpen(false);
    setOutcome(said);
    toggle.current?.focus();
  }

  return (
    <>
      <div class="row actions">
        {children}
        {viewer && (
          <button
            class="quiet"
            ref={toggle}
            aria-label={t("moreActions")}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            •••
          </button>
        )}
        <span role="status">{outcome && t(outcome)}</span>
      </div>
      {viewer && isOpen && <ActionMenu {...menu} onClose={close} />}
    </>
  );
}
