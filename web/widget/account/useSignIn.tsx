import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { config } from "../config";
import { useSession, useTexts } from "../hooks";
import { lazy } from "../lazy";

const SignIn = lazy(async () => (await import("./SignIn")).SignIn);

/** Whether a guest has any way to sign in from a widget. */
export function useCanSignIn(): boolean {
  const { signInMethods } = useSession();
  return config().token ? Boolean(config().signIn) : signInMethods.length > 0;
}

/** Gives a function that does something at once for a user, and for a guest after they sign in; and the form for that. */
export function useSignIn(): [(action: () => void) => void, ComponentChildren] {
  const t = useTexts();
  const { viewer } = useSession();
  const canSignIn = useCanSignIn();
  const [waiting, setWaiting] = useState<{ action: () => void; asker: Element | null }>();

  function whenSignedIn(action: () => void) {
    if (viewer) action();
    else if (config().token && canSignIn) config().signIn?.();
    else setWaiting({ action, asker: document.activeElement?.shadowRoot?.activeElement ?? null });
  }

  function close() {
    if (waiting?.asker instanceof HTMLElement) waiting.asker.focus();
    setWaiting(undefined);
  }

  function finish() {
    close();
    waiting?.action();
  }

  const form = canSignIn ? <SignIn onDone={finish} onCancel={close} /> : <p role="alert">{t("signInOnSite")}</p>;
  return [whenSignedIn, waiting && !viewer && form];
}
