import { t } from "../language/t";

/** Focuses the message box of the dialog or the page that an element is in, or whatever stands in for it. */
export function focusComposer(from: Element): void {
  from.closest("dialog, main")?.querySelector<HTMLElement>(".writing :is(textarea, .notice)")?.focus();
}

/** Lets the keyboard pass over a list, in which each message has several stops. It shows only while it has the focus. */
export function SkipToComposer() {
  return (
    <button className="skip" onClick={({ currentTarget }) => focusComposer(currentTarget)}>
      {t("Skip to the message box")}
    </button>
  );
}
