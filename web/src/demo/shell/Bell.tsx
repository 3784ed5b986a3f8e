import { useSubscription } from "@apollo/client/react";
import { BellIcon } from "lucide-react";
import { Link } from "wouter";
import { RemindersDocument } from "../gql";
import { kinds } from "../inbox/kinds";
import { Menu } from "../ui/Menu";

export function Bell() {
  // This subscription starts with the present counts, so it needs neither a query nor a cursor.
  const reminders = useSubscription(RemindersDocument).data?.reminders ?? [];
  const unread = reminders.reduce((sum, { count }) => sum + count, 0);
  return (
    <Menu
      label={`Reminders: ${unread} unread`}
      button={
        <>
          <BellIcon />
          {unread > 0 && <span className="count">{unread > 99 ? "99+" : unread}</span>}
        </>
      }
    >
      {reminders.map(({ kind, count, description }) => {
        const { icon: Icon, label, path } = kinds[kind];
        return (
          <Link key={kind} href={path} title={description}>
            <Icon /> {label} <span className={count > 0 ? "count" : "count none"}>{count}</span>
          </Link>
        );
      })}
    </Menu>
  );
}
