import { useApolloClient, useQuery } from "@apollo/client/react";
import { Mail, SquarePen } from "lucide-react";
import { Link } from "wouter";
import { attempt } from "../api/errors";
import { ChatsDocument, ChatsEventsDocument, type ChatSummaryFragment } from "../gql";
import { prepend } from "../api/lists";
import { sampleUsers } from "../api/session";
import { useEvents } from "../api/useEvents";
import { useViewer } from "../shell/viewer";
import { Avatar } from "../ui/Avatar";
import { Menu } from "../ui/Menu";
import { ShowMore } from "../ui/More";
import { Empty, Pending } from "../ui/states";
import { Time } from "../ui/Time";

export function ChatsPage() {
  const { cache } = useApolloClient();
  const query = useQuery(ChatsDocument);
  const viewer = query.data?.viewer;

  useEvents(ChatsEventsDocument, { after: viewer?.chats.eventCursor }, (event) => {
    if (event.__typename === "DirectMessageAdded" && viewer) {
      prepend(cache, { owner: viewer, field: "chats" }, event.chatEdge.node);
    }
    // These change a count or a newest message without saying whose.
    if (event.__typename === "MessagesDeleted" || (event.__typename === "NotificationsRead" && !event.chat)) {
      attempt(query.refetch());
    }
  });

  if (!viewer) return <Pending query={query} />;
  const { nodes, pageInfo } = viewer.chats;
  return (
    <div className="page">
      <header className="heading">
        <h1>Messages</h1>
        {sampleUsers.length > 0 && <NewChat />}
      </header>
      {nodes.length === 0 ? (
        <Empty icon={Mail}>No messages yet. Choose anyone's name to write to them.</Empty>
      ) : (
        <ul className="card links" aria-label="Chats">
          {nodes.map((chat) => (
            <ChatRow key={chat.id} chat={chat} />
          ))}
        </ul>
      )}
      <ShowMore pageInfo={pageInfo} query={query} />
    </div>
  );
}

function NewChat() {
  const viewer = useViewer();
  const others = sampleUsers.filter(({ id }) => id !== viewer?.user.id);
  return (
    <Menu label="New message" button={<SquarePen />}>
      {others.map((user) => (
        <Link key={user.id} href={`/chats/${user.id}`}>
          <Avatar user={user} /> {user.name}
        </Link>
      ))}
    </Menu>
  );
}

function ChatRow({ chat }: { chat: ChatSummaryFragment }) {
  const [newest] = chat.newest.nodes;
  return (
    <li>
      <Link className="row" href={`/chats/${chat.with.id}`}>
        <Avatar user={chat.with} />
        <span className="summary">
          <strong>{chat.with.name}</strong>
          <small>{newest?.body}</small>
        </span>
        {newest && <Time at={newest.createdAt} />}
        {chat.unreadCount > 0 && (
          <span className="count" role="img" aria-label={`${chat.unreadCount} unread`}>
            {chat.unreadCount}
          </span>
        )}
      </Link>
    </li>
  );
}
