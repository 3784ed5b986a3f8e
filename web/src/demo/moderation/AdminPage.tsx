import { useQuery } from "@apollo/client/react";
import { ShieldX } from "lucide-react";
import { OnlineUsersDocument } from "../gql";
import { useViewer } from "../shell/viewer";
import { Avatar } from "../ui/Avatar";
import { Empty, Pending } from "../ui/states";
import { Time } from "../ui/Time";
import { ReviewQueue } from "./ReviewQueue";

export function AdminPage() {
  const role = useViewer()?.role ?? "MEMBER";
  if (role === "MEMBER") return <Empty icon={ShieldX}>This page is for moderators and admins.</Empty>;
  return (
    <div className="page">
      <h1>Admin</h1>
      <section className="card" aria-label="Review queue">
        <h2>Review queue</h2>
        <ReviewQueue />
      </section>
      {role === "ADMIN" && <OnlineUsers />}
    </div>
  );
}

function OnlineUsers() {
  const query = useQuery(OnlineUsersDocument, {
    pollInterval: 3000,
    fetchPolicy: "no-cache",
    nextFetchPolicy: "no-cache",
  });
  const online = query.data?.onlineUsers;

  if (!online) return <Pending query={query} />;
  return (
    <section className="card" aria-label="Online">
      <h2>
        Online <span className="count none">{online.totalCount}</span>
      </h2>
      <ul className="people">
        {online.nodes.map(({ user, lastSeenAt, reminders }) => (
          <li key={user.id} className="row">
            <Avatar user={user} />
            <span className="summary">
              <strong>{user.name}</strong>
              <small>
                Seen <Time at={lastSeenAt} /> · {reminders.reduce((sum, { count }) => sum + count, 0)} unread
              </small>
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
