import { deleteMessage, mutate, reportMessage, setPinned, type Message } from "parley-client";
import { useRef, useState } from "preact/hooks";
import { Form } from "./Form";
import { useRequest, useSession, useTexts, type TextName } from "./hooks";
import { Problem } from "./parts";

const emojis = ["👍", "❤️", "😂", "😮", "😢", "🎉"];

type Step = "menu" | "delete" | "report" | "ban";

export interface MenuProps {
  message: Message;
  /** The post or room that the message is in, if the reader moderates it. */
  moderatedPlaceId?: string;
  isPinned?: boolean;
  onEdit?: () => void;
}

/** What the reader may do to a message. It opens in place, so that it needs no background of its own. */
export function ActionMenu({
  message: { id, author, reactions },
  moderatedPlaceId,
  isPinned,
  onEdit,
  onReact,
  onClose,
}: MenuProps & { onReact: (emoji: string, isOn: boolean) => void; onClose: (outcome?: TextName) => void }) {
  const t = useTexts();
  const { client, viewer } = useSession();
  const [step, setStep] = useState<Step>("menu");
  const { run, problem } = useRequest();
  const panel = useRef<HTMLDivElement>(null);
  const isOwn = author?.id === viewer?.user.id;

  async function remove() {
    // The focus would go with the message.
    const list = panel.current!.closest<HTMLElement>(".comments, .scroller");
    await deleteMessage(client, id);
    list?.focus({ preventScroll: true });
  }

  async function ban({ reason, days, purge }: Partial<Record<string, string>>) {
    const until = days ? new Date(client.now() + Number(days) * 86_400_000).toISOString() : null;
    await mutate(client, "banUser", {
      userId: author?.id,
      placeId: moderatedPlaceId,
      until,
      reason: reason?.trim() || null,
      deleteMessages: Boolean(purge),
    });
    onClose("userBanned");
  }

  const opens = (next: Exclude<Step, "menu">) => <button onClick={() => setStep(next)}>{t(next)}</button>;
  return (
    <div class="panel" ref={panel} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      {step === "menu" && (
        <div class="row">
          <div role="group" aria-label={t("react")}>
            {emojis.map((emoji) => {
              const isOn = reactions?.some((each) => each.emoji === emoji && each.viewerHasReacted) ?? false;
              return (
                <button
                  key={emoji}
                  class="quiet"
                  aria-pressed={isOn}
                  onClick={() => [onReact(emoji, !isOn), onClose()]}
                >
                  {emoji}
                </button>
              );
            })}
          </div>
          {isOwn && onEdit && <button onClick={() => [onClose(), onEdit()]}>{t("edit")}</button>}
          {!isOwn && opens("report")}
          {moderatedPlaceId && (
            <button onClick={() => run(() => setPinned(client, id, !isPinned).then(() => onClose()))}>
              {t(isPinned ? "unpin" : "pin")}
            </button>
          )}
          {moderatedPlaceId && author && !isOwn && opens("ban")}
          {(isOwn || moderatedPlaceId) && opens("delete")}
        </div>
      )}
      {step === "delete" && (
        <Form action={t("delete")} onSubmit={remove} onCancel={() => onClose()}>
          {t("deleteForGood")}
        </Form>
      )}
      {step === "report" && (
        <Form
          action={t("report")}
          onSubmit={({ reason = "" }) => reportMessage(client, id, reason).then(() => onClose("reported"))}
          onCancel={() => onClose()}
        >
          <label>
            {t("whatIsWrong")} <input name="reason" maxLength={500} required />
          </label>
        </Form>
      )}
      {step === "ban" && (
        <Form action={t("ban")} onSubmit={ban} onCancel={() => onClose()}>
          <label>
            {t("banReason")} <input name="reason" maxLength={500} />
          </label>
          <label>
            {t("banDays")} <input name="days" type="number" min={1} max={3650} />
          </label>
          <label class="check">
            <input name="purge" type="checkbox" /> {t("banPurges")}
          </label>
        </Form>
      )}
      <Problem text={problem} />
    </div>
  );
}
