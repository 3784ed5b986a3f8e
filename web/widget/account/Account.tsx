import { useRef } from "preact/hooks";
import { useSession, useTexts } from "../hooks";
import { lazy } from "../lazy";
import { useCanSignIn, useSignIn } from "./useSignIn";

const SignedIn = lazy(async () => (await import("./SignedIn")).SignedIn);

/** Who is writing, or a way to sign in. */
export function Account() {
  const t = useTexts();
  const { viewer } = useSession();
  const canSignIn = useCanSignIn();
  const [whenSignedIn, signInForm] = useSignIn();
  const box = useRef<HTMLDivElement>(null);
  const focus = () => box.current!.focus();
  return (
    <div ref={box} tabIndex={-1}>
      <div class="account">
        {viewer && <SignedIn viewer={viewer} onClose={focus} />}
        {viewer === null && canSignIn && (
          <button class="quiet" onClick={() => whenSignedIn(focus)}>
            {t("signIn")}
          </button>
        )}
      </div>
      {signInForm}
    </div>
  );
}
