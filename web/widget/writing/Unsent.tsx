import type { Outbox, Outgoing, PlaceSettings, StandingState } from "parley-client";
import { explain, useSession, useTexts, type Translate } from "../hooks";
import { formatTime } from "../parts";

interface Props {
  outbox: Outbox;
  messages: Outgoing[];
  /** Where the text of a refused message goes back to. */
  draftName: string;
}

/** The reader's messages that are on their way, wait for approval, or were refused. */
export function Unsent({ outbox, messages, draftName }: Props) {
  const t = useTexts();
  const { drafts } = useSession().client;

  function takeBack({ key, draft }: Outgoing) {
    drafts.write(draftName, [drafts.state[draftName], draft.body].filter(Boolean).join("\n"));
    outbox.discard(key);
  }

  return (
    <div class="unsent" role="status" aria-atomic={false}>
      {messages.map((outgoing) => (
        <div key={outgoing.key} class="panel">
          <p dir="auto">{outgoing.draft.body}</p>
          <div class="row note">
            {progressOf(t, outgoing)}
            {outgoing.status === "failed" && (
              <>
                <button onClick={() => outbox.retry(outgoing.key)}>{t("tryAgain")}</button>
                <button onClick={() => takeBack(outgoing)}>{t("edit")}</button>
              </>
            )}
          </div>
        </div>
      ))}
    </div>
  );
}

function progressOf(t: Translate, { status, error }: Outgoing): string {
  if (status === "held") return t("held");
  if (status === "failed") return `${t("notSent")} ${error ? explain(t, error) : ""}`;
  if (error?.code === "RATE_LIMITED") return t("waitingItsTurn");
  return `${error ? explain(t, error) : ""} ${t("sending")}`;
}

/** Why the reader cannot write in a place, if they cannot. */
export function refusalOf(
  t: Translate,
  settings: PlaceSettings | undefined,
  { ban, canModerate, needsMembership }: StandingState,
): string | undefined {
  if (ban)
    return `${ban.until ? t("bannedUntil", { time: formatTime(t, ban.until) }) : t("banned")} ${ban.reason ?? ""}`;
  if (needsMembership) return t("membersOnly");
  return settings?.isLocked && !canModerate ? t("closed") : undefined;
}
