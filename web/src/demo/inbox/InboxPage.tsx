import { useMutation } from "@apollo/client/react";
import { CheckCheck, Inbox } from "lucide-react";
import { Link } from "wouter";
import { attempt } from "../api/errors";
import { MarkRemindersReadDocument, type MarkRemindersReadInput, type NotificationFragment } from "../gql";
import { Avatar } from "../ui/Avatar";
import { ShowMore } from "../ui/More";
import { Empty, Pending } from "../ui/states";
import { Time } from "../ui/Time";
import { kinds } from "./kinds";
import { useInbox } from "./useInbox";

const filters = ["REPLY", "MENTION", "COMMENT"] as const;

export function InboxPage({ filter }: { filter?: string }) {
  const kind = filters.find((kind) => kinds[kind].path === `/inbox/${filter}`);
  const query = useInbox(kind);
  const [markRemindersRead] = useMutation(MarkRemindersReadDocument);
  const markRead = (input: MarkRemindersReadInput) => attempt(markRemindersRead({ variables: { input } }));

  const notifications = query.data?.viewer?.notifications;
  const newest = notifications?.nodes[0];
  return (
    <div className="page">
      <header className="heading">
        <h1>Inbox</h1>
        {/* With `through`, whatever arrives while the user clicks stays unread. */}
        <button className="quiet" disabled={!newest} onClick={() => markRead({ kind, through: newest?.id })}>
          <CheckCheck /> Mark all read
        </button>
      </header>
      <nav className="segments" aria-label="Kind">
        <Link href="/inbox" aria-current={!kind}>
          All
        </Link>
        {filters.map((each) => (
          <Link key={each} href={kinds[each].path} aria-current={each === kind}>
            {kinds[each].label}
          </Link>
        ))}
      </nav>
      {!notifications && <Pending query={query} />}
      {notifications && !newest && <Empty icon={Inbox}>Nothing here yet.</Empty>}
      {newest && (
        <ul className="card links" aria-label="Notifications">
          {notifications.nodes.map((each) => (
            <Notification key={each.id} notification={each} onOpen={() => markRead({ ids: [each.id] })} />
          ))}
        </ul>
      )}
      {notifications && <ShowMore pageInfo={notifications.pageInfo} query={query} />}
    </div>
  );
}

function Notification({
  notification: { kind, isRead, message },
  onOpen,
}: {
  notification: NotificationFragment;
  onOpen: () => void;
}) {
  return (
    <li>
      <Link className="row" href={pathTo(message)} onClick={onOpen}>
        <Avatar user={message.author} />
        <span className="summary">
          <span>
            <strong>
              <bdi>{message.author?.name}</bdi>
            </strong>{" "}
            {kinds[kind].verb}
          </span>
          <small>{message.body}</small>
        </span>
        <Time at={message.createdAt} />
        {!isRead && <span className="unread" role="img" aria-label="Unread" />}
      </Link>
    </li>
  );
}

function pathTo(message: NotificationFragment["message"]): string {
  switch (message.__typename) {
    case "Post":
      return `/posts/${message.id}`;
    case "Reply":
      return `/posts/${message.post.id}/${message.id}`;
    case "Comment":
      return `/rooms/${message.room.id}`;
    case "DirectMessage":
      return `/chats/${message.author?.id ?? ""}`;
  }
}
