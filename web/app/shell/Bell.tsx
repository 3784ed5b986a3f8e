import { BellIcon } from "lucide-react";
import { LiveReminders } from "parley-client";
import { useStore } from "parley-client/react";
import { Link } from "wouter";
import { parley } from "../api/parley";
import { kinds } from "../inbox/kinds";
import { t } from "../language/t";
import { Menu } from "../ui/Menu";

const liveReminders = new LiveReminders(parley);

export function Bell() {
  const reminders = useStore(liveReminders);
  const unread = reminders.reduce((sum, { count }) => sum + count, 0);
  return (
    <Menu
      label={t("Reminders: {count} unread", { count: unread })}
      button={
        <>
          <BellIcon />
          {unread > 0 && <span className="count">{unread > 99 ? "99+" : unread}</span>}
        </>
      }
    >
      {reminders.map(({ kind, count }) => {
        const { icon: Icon, label, path } = kinds[kind];
        return (
          <Link key={kind} href={path}>
            <Icon /> {label} <span className={count > 0 ? "count" : "count none"}>{count}</span>
          </Link>
        );
      })}
    </Menu>
  );
}
