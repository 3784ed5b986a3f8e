import { History } from "lucide-react";
import { LiveList } from "parley-client";
import { useStore } from "parley-client/react";
import { useMemo } from "react";
import { pollMs } from "../api/lists";
import { parley } from "../api/parley";
import { ModerationLogDocument, type LogEntryFragment } from "../gql";
import { t, type Text } from "../language/t";
import { Avatar } from "../ui/Avatar";
import { Items } from "../ui/Items";
import { formatTime, Time } from "../ui/Time";
import { roleNames } from "./Members";
import { nameOf } from "./places";

const sentences: Partial<Record<string, Text>> = {
  "message.deleted": "{actor} deleted a message by {user}",
  "message.approved": "{actor} approved a message by {user}",
  "user.banned": "{actor} banned {user}",
  "user.unbanned": "{actor} lifted the ban on {user}",
  "user.erased": "{actor} erased a user",
  "place.updated": "{actor} changed the settings or the pin",
  "rules.updated": "{actor} changed the rules",
  "space.created": "{actor} created a space",
  "space.updated": "{actor} changed a space",
  "member.set": "{actor} set the role of {user}",
  "member.removed": "{actor} removed {user}",
  "room.deleted": "{actor} deleted a room",
  "post.moved": "{actor} moved a post",
};

export function ModerationLog({ placeId }: { placeId?: string }) {
  const log = useMemo(
    () =>
      new LiveList({
        pollMs,
        read: async (page) => (await parley.request(ModerationLogDocument, { placeId, ...page })).moderationLog,
      }),
    [placeId],
  );
  const { items } = useStore(log);
  return (
    <Items list={log} icon={History} whenEmpty={t("Nothing here yet.")}>
      <ul className="card rows" aria-label={t("Moderation log")}>
        {items.map((entry) => (
          <li key={entry.id} className="row" data-id={entry.id}>
            <Avatar user={entry.actor} />
            <span className="summary">
              <span>{describe(entry)}</span>
              <span className="muted">{factsOf(entry).join(" · ")}</span>
              <Time at={entry.at} />
            </span>
          </li>
        ))}
      </ul>
    </Items>
  );
}

function describe({ type, actor, user }: LogEntryFragment): string {
  return t(sentences[type] ?? "{actor} changed something", {
    actor: actor?.name ?? t("Someone"),
    user: user?.name ?? t("Someone"),
  });
}

function factsOf({ place, message, details }: LogEntryFragment): string[] {
  const { until, role } = (details ?? {}) as { until?: string; role?: keyof typeof roleNames };
  const facts = [
    place && nameOf(place).slice(0, 60),
    message?.body.slice(0, 100),
    role && roleNames[role],
    until && t("Until {time}", { time: formatTime(until) }),
  ];
  return facts.flatMap((fact) => fact || []);
}
