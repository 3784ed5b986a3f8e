import { splitMentions, type Message } from "parley-client";
import { t } from "../language/t";
import { useIsBlocked } from "../shell/blocks";

export type Readable = Pick<Message, "body"> & Partial<Pick<Message, "isDeleted" | "mentions" | "author">>;

export function Body({ message, showsBlocked }: { message: Readable; showsBlocked?: boolean }) {
  const isHidden = useIsBlocked(message.author?.id) && !showsBlocked;
  if (message.isDeleted) return <p className="body absent">{t("This message was deleted.")}</p>;
  if (isHidden) return <p className="body absent">{t("You have blocked this person.")}</p>;
  return (
    <p className="body" dir="auto">
      {splitMentions(message.body, message.mentions ?? []).map(({ text, user }, i) =>
        user ? <mark key={i}>{text}</mark> : text,
      )}
    </p>
  );
}
