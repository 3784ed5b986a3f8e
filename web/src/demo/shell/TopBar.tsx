import { Inbox, Mail, Newspaper, Radio, ShieldCheck, type LucideIcon } from "lucide-react";
import { Link, useLocation } from "wouter";
import icon from "../../icon.svg";
import { AccountButton } from "./AccountButton";
import { Bell } from "./Bell";
import { useViewer } from "./viewer";

export function TopBar() {
  const viewer = useViewer();
  return (
    <header className="top-bar">
      <Link href="/" className="logo">
        <img src={icon} alt="" /> Parley
      </Link>
      <nav aria-label="Main">
        <Section href="/" within={/^\/($|posts)/} icon={Newspaper} name="Feed" />
        <Section href="/rooms" within={/^\/rooms/} icon={Radio} name="Rooms" />
        {viewer && <Section href="/inbox" within={/^\/inbox/} icon={Inbox} name="Inbox" />}
        {viewer && <Section href="/chats" within={/^\/chats/} icon={Mail} name="Messages" />}
        {viewer && viewer.role !== "MEMBER" && (
          <Section href="/admin" within={/^\/admin/} icon={ShieldCheck} name="Admin" />
        )}
      </nav>
      {viewer && <Bell />}
      <AccountButton />
    </header>
  );
}

function Section({ href, within, icon: Icon, name }: { href: string; within: RegExp; icon: LucideIcon; name: string }) {
  const [path] = useLocation();
  return (
    <Link href={href} aria-current={within.test(path) ? "page" : undefined}>
      <Icon /> {name}
    </Link>
  );
}
