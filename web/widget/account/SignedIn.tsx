import { mutate } from "parley-client";
import { useState } from "preact/hooks";
import { config } from "../config";
import { Form } from "../Form";
import { useRequest, useSession, useTexts } from "../hooks";
import { lazy } from "../lazy";
import { Problem } from "../parts";
import { readViewer, session, signOut, type Session } from "../session";

const EmailForm = lazy(async () => (await import("./SignIn")).EmailForm);

async function setEmailsReminders(enabled: boolean): Promise<void> {
  await mutate(session.state.client, "setEmailsReminders", { enabled });
  await readViewer();
}

/** The user's name, with ways to sign out and to ask for e-mail. */
export function SignedIn({ viewer, onClose }: { viewer: NonNullable<Session["viewer"]>; onClose: () => void }) {
  const t = useTexts();
  const { sendsEmail } = useSession();
  const [step, setStep] = useState<"address" | "leave">();
  const { run, problem } = useRequest();

  function close() {
    setStep(undefined);
    onClose();
  }

  function toggleMail(event: Event) {
    event.preventDefault();
    if (viewer.email) run(() => setEmailsReminders(!viewer.emailsReminders));
    else setStep("address");
  }

  function leave() {
    close();
    return signOut();
  }

  return (
    <>
      <div class="row">
        <span>{t("signedInAs", { name: viewer.user.name })}</span>
        {!config().token && (
          <button class="quiet" onClick={() => void (viewer.user.isVisitor ? setStep("leave") : leave())}>
            {t("signOut")}
          </button>
        )}
        {sendsEmail && (
          <label class="check">
            <input type="checkbox" checked={viewer.emailsReminders} onClick={toggleMail} /> {t("mailMe")}
          </label>
        )}
      </div>
      {step && (
        <div class="panel">
          {step === "address" ? (
            <EmailForm onDone={() => setEmailsReminders(true).then(close)} onCancel={close} />
          ) : (
            <Form action={t("signOut")} onSubmit={leave} onCancel={close}>
              {t("visitorLeaves")}
            </Form>
          )}
        </div>
      )}
      <Problem text={problem} />
    </>
  );
}
