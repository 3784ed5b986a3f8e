import type { Mention } from "parley-client";
import { Link } from "wouter";
import { useScope } from "../console/scope";
import { t } from "../language/t";
import { isConsole } from "./site";
import { useModerated, useViewer } from "./viewer";

/** A name. In the demo it leads to a chat with that user, and in the console to what they wrote. */
export function UserLink({ user }: { user: Mention }) {
  const viewer = useViewer();
  const moderated = useModerated();
  const { inScope } = useScope();
  const name = <bdi>{user.name}</bdi>;
  const isLink = isConsole ? moderated.any : viewer && viewer.user.id !== user.id;
  if (!isLink) return <span className="name">{name}</span>;
  const [href, title] = isConsole
    ? [inScope(`/users/${user.id}`), t("History")]
    : [`/chats/${user.id}`, t("Send a message")];
  return (
    <Link className="name" href={href} title={title}>
      {name}
    </Link>
  );
}
