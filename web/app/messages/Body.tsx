import { showBody, type Message } from "parley-client";
import { useCallback } from "react";
import { t } from "../language/t";
import { useIsBlocked } from "../shell/blocks";

type Readable = Pick<Message, "bodyHtml"> & Partial<Message>;

export function Body({ message, showsBlocked }: { message: Readable; showsBlocked?: boolean }) {
  const { bodyHtml, mentions, author, isDeleted, data, trustedData } = message;
  const isHidden = useIsBlocked(author?.id) && !showsBlocked;
  // A list that is read again has new objects, and filling the element again would drop the reader's selection.
  const names = JSON.stringify(mentions ?? []);
  const fill = useCallback(
    (element: Element | null) =>
      void (element && showBody(element, { bodyHtml, mentions: JSON.parse(names) as Message["mentions"] })),
    [bodyHtml, names],
  );

  if (isDeleted) return <p className="body absent">{t("This message was deleted.")}</p>;
  if (isHidden) return <p className="body absent">{t("You have blocked this person.")}</p>;
  if (!bodyHtml && (data ?? trustedData))
    return <p className="body absent">{t("An attachment that this page cannot show.")}</p>;
  return <div className="body" dir="auto" ref={fill} />;
}
