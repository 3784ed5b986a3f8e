import type { Message } from "parley-client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { t } from "../language/t";
import { isConsole } from "../shell/site";
import { useViewer } from "../shell/viewer";
import { Time } from "../ui/Time";

export function authorName({ author, isDeleted }: { author: { name: string } | null; isDeleted?: boolean }): string {
  return author?.name ?? (isDeleted ? t("Deleted") : t("Anonymous"));
}

export function Byline({ message, children }: { message: Message; children?: ReactNode }) {
  const viewer = useViewer();
  const { author } = message;
  const name = <bdi>{authorName(message)}</bdi>;
  return (
    <header className="byline">
      {author && viewer && author.id !== viewer.user.id && !isConsole ? (
        <Link className="name" href={`/chats/${author.id}`} title={t("Send a message")}>
          {name}
        </Link>
      ) : (
        <span className="name">{name}</span>
      )}
      {children}
      <Time at={message.createdAt} />
      {message.editedAt && !message.isDeleted && <span>{t("edited")}</span>}
    </header>
  );
}
