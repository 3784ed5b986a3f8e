import type { Draft, Mention, Outbox, Outgoing } from "parley-client";
import { useStore } from "parley-client/react";
import { explain } from "../api/errors";
import { t } from "../language/t";
import { Dialog } from "../ui/Dialog";
import { showDialog } from "../ui/showDialog";
import { Composer } from "./Composer";

interface Props {
  outbox: Outbox;
  shown: { id: string }[];
  people?: Mention[];
  limit?: number;
}

/** The viewer's messages that are on their way, wait for approval, or were refused. */
export function Unsent({ outbox, shown, people, limit }: Props) {
  const unsent = useStore(outbox).filter(({ messageId }) => !shown.some(({ id }) => id === messageId));

  function edit({ key, draft, error }: Outgoing) {
    showDialog(({ onClose }) => {
      function send(edited: Draft): boolean {
        outbox.discard(key);
        onClose();
        // What it answered may be what is gone.
        return outbox.send({ ...edited, replyToId: error?.code === "NOT_FOUND" ? undefined : draft.replyToId });
      }
      return (
        <Dialog title={t("Edit")} onClose={onClose}>
          <Composer
            draftName={key}
            label={t("Text")}
            initialText={draft.body}
            format={draft.format}
            people={people}
            limit={limit}
            onSend={send}
          />
        </Dialog>
      );
    });
  }

  return (
    unsent.length > 0 && (
      <ul className="unsent" aria-label={t("Not published yet")} tabIndex={0}>
        {unsent.map((outgoing) => (
          <li key={outgoing.key} className={outgoing.error ? "troubled" : outgoing.status}>
            <p dir="auto">{outgoing.draft.body}</p>
            <small role={outgoing.status === "failed" ? "alert" : undefined}>{progressOf(outgoing)}</small>
            {outgoing.status === "failed" && (
              <span>
                <button className="quiet accent" onClick={() => outbox.retry(outgoing.key)}>
                  {t("Try again")}
                </button>
                <button className="quiet" onClick={() => edit(outgoing)}>
                  {t("Edit")}
                </button>
                <button className="quiet" onClick={() => outbox.discard(outgoing.key)}>
                  {t("Discard")}
                </button>
              </span>
            )}
          </li>
        ))}
      </ul>
    )
  );
}

function progressOf({ status, error }: Outgoing): string {
  switch (status) {
    case "sending":
      if (error?.code === "RATE_LIMITED") return t("Waiting for its turn…");
      return error ? `${explain(error)} ${t("Still trying…")}` : t("Sending…");
    case "sent":
      return t("Sent");
    case "held":
      return t("Waiting for approval");
    case "failed":
      return `${t("Not sent.")} ${error ? explain(error) : ""}`;
  }
}
