import { setReaction } from "parley-client";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { useSignIn } from "./account/useSignIn";
import type { MenuProps } from "./ActionMenu";
import { useRequest, useSession, useTexts, type TextName } from "./hooks";
import { lazy } from "./lazy";
import { Problem } from "./parts";
import { session } from "./session";

const ActionMenu = lazy(async () => (await import("./ActionMenu")).ActionMenu);

/** The buttons under a message, and one more that opens its menu. */
export function Actions({ children, ...menu }: MenuProps & { children?: ComponentChildren }) {
  const t = useTexts();
  const { viewer } = useSession();
  const [isOpen, setOpen] = useState(false);
  const [outcome, setOutcome] = useState<TextName>();
  const [whenSignedIn, signInForm] = useSignIn();
  const { run, problem } = useRequest();
  const toggle = useRef<HTMLButtonElement>(null);

  function close(said?: TextName) {
    setOpen(false);
    setOutcome(said);
    toggle.current?.focus();
  }

  const { id, reactions } = menu.message;
  const react = (emoji: string, isOn: boolean) =>
    whenSignedIn(() => run(() => setReaction(session.state.client, id, emoji, isOn)));
  return (
    <>
      <div class="row actions">
        {children}
        {reactions?.map(({ emoji, count, viewerHasReacted }) => (
          <button
            key={emoji}
            class="quiet"
            aria-pressed={viewerHasReacted}
            onClick={() => react(emoji, !viewerHasReacted)}
          >
            {emoji} {count}
          </button>
        ))}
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
      {viewer && isOpen && <ActionMenu {...menu} onReact={react} onClose={close} />}
      <Problem text={problem} />
      {signInForm}
    </>
  );
}
