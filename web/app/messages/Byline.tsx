import type { Message } from "parley-client";
import type { ReactNode } from "react";
import { t } from "../language/t";
import { UserLink } from "../shell/UserLink";
import { Time } from "../ui/Time";

export function authorName({ author, isDeleted }: { author: { name: string } | null; isDeleted?: boolean }): string {
  return author?.name ?? (isDeleted ? t("Deleted") : t("Anonymous"));
}

export function Byline({ message, children }: { message: Message; children?: ReactNode }) {
  return (
    <header className="byline">
      {message.author ? <UserLink user={message.author} /> : <span className="name">{authorName(message)}</span>}
      {message.author?.isVisitor && <span className="tag">{t("Visitor")}</span>}
      {children}
      <Time at={message.createdAt} />
      {message.editedAt && !message.isDeleted && <span>{t("edited")}</span>}
    </header>
  );
}
