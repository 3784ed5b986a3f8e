import type { ReactNode } from "react";
import { Link } from "wouter";
import type { MessageFragment } from "../gql";
import { useViewer } from "../shell/viewer";
import { Time } from "../ui/Time";

export function Byline({ message, children }: { message: MessageFragment; children?: ReactNode }) {
  const viewer = useViewer();
  const { author } = message;
  const name = <bdi>{author?.name ?? (message.isDeleted ? "Deleted" : "Anonymous")}</bdi>;
  return (
    <header className="byline">
      {author && viewer && author.id !== viewer.user.id ? (
        <Link className="name" href={`/chats/${author.id}`} title="Send a message">
          {name}
        </Link>
      ) : (
        <span className="name">{name}</span>
      )}
      {children}
      <Time at={message.createdAt} />
      {message.editedAt && !message.isDeleted && <span>edited</span>}
    </header>
  );
}
