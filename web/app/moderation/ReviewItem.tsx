import { Ban, Check, Trash2, Undo2 } from "lucide-react";
import type { HoldReason, ReviewItemFragment as Item } from "../gql";
import { t } from "../language/t";
import { Body } from "../messages/Body";
import { Byline } from "../messages/Byline";
import { Avatar } from "../ui/Avatar";
import { onSingleClick } from "../ui/onSingleClick";
import { showDialog } from "../ui/showDialog";
import { BanDialog } from "./BanDialog";
import { Context } from "./Context";
import { decide, undo, type Decision } from "./decisions";

interface Props {
  item: Item;
  decision: Decision | undefined;
  /** Whether the shortcuts act on it. */
  isCurrent: boolean;
  onChoose: () => void;
  onChanged: () => Promise<unknown>;
}

const causes: Record<HoldReason, string> = {
  APPROVAL: t("Held: approval is on"),
  NEWCOMER: t("Held: a newcomer"),
  LINKS: t("Held: too many links"),
  BLOCKED_WORD: t("Held: a blocked word"),
  CHECK: t("Held: your site's check"),
  IMPORTED: t("Held: imported as pending"),
};

export function banAuthor({ message }: Item, onBanned: () => unknown): void {
  const { author } = message;
  const place = "room" in message ? message.room : "post" in message ? message.post : undefined;
  if (author) showDialog((dialog) => <BanDialog {...dialog} user={author} placeId={place?.id} onBanned={onBanned} />);
}

export function ReviewItem({ item, decision, isCurrent, onChoose, onChanged }: Props) {
  const { id, message, reportCount, reasons, heldBecause, reportedBody, reportedData } = item;
  const isHeld = "isHeld" in message && message.isHeld;
  const approved = isHeld ? t("Approved") : t("Kept");
  return (
    <section
      className={decision ? "card review decided" : "card review"}
      data-id={id}
      aria-current={isCurrent}
      onFocus={onChoose}
      tabIndex={-1}
    >
      <Context message={message} />
      <article className="message">
        <Avatar user={message.author} />
        <Byline message={message} />
        <Body message={message} showsBlocked />
        {message.data !== null && <code className="reasons">{JSON.stringify(message.data)}</code>}
        {(reportedBody ?? reportedData) !== null && (
          <p className="reasons">
            {t("When it was reported, it said:")} <bdi>{reportedBody}</bdi>{" "}
            {reportedData !== null && <code>{JSON.stringify(reportedData)}</code>}
          </p>
        )}
        <p className="reasons">
          {isHeld && <span className="tag">{heldBecause ? causes[heldBecause] : t("Held")}</span>}
          {reportCount > 0 && (
            <span className="tag">{t("{count} report|{count} reports", { count: reportCount })}</span>
          )}{" "}
          {reasons.join(" · ")}
        </p>
      </article>
      {/* The first button stays through a decision and its undoing, and so keeps the focus. */}
      <footer className="decisions">
        {decision ? (
          <button aria-disabled={decision.isFinal} onClick={onSingleClick(() => undo(id))}>
            <Undo2 /> {t("Undo")}
          </button>
        ) : (
          <button onClick={onSingleClick(() => decide(item, "approve", onChanged))}>
            <Check /> {isHeld ? t("Approve") : t("Keep")}
          </button>
        )}
        {!decision && (
          <button className="danger" onClick={onSingleClick(() => decide(item, "delete", onChanged))}>
            <Trash2 /> {t("Delete")}
          </button>
        )}
        {!decision && message.author && (
          <button className="quiet" onClick={() => banAuthor(item, onChanged)}>
            <Ban /> {t("Ban")}
          </button>
        )}
        <strong role="status">{decision && (decision.verdict === "delete" ? t("Deleted") : approved)}</strong>
      </footer>
    </section>
  );
}
