import { CircleCheck } from "lucide-react";
import { LiveList } from "parley-client";
import { useStore } from "parley-client/react";
import { useMemo } from "react";
import { attempt } from "../api/errors";
import { pollMs } from "../api/lists";
import { parley } from "../api/parley";
import { BansDocument, UnbanUserDocument } from "../gql";
import { t } from "../language/t";
import { UserLink } from "../shell/UserLink";
import { Avatar } from "../ui/Avatar";
import { Items } from "../ui/Items";
import { onSingleClick } from "../ui/onSingleClick";
import { formatTime } from "../ui/Time";

function bansOf(placeId: string | undefined) {
  return new LiveList({
    pollMs,
    read: async (page) => (await parley.request(BansDocument, { placeId, ...page })).bans,
  });
}

/** The bans in force in a place, or those from the whole site. */
export function Bans({ placeId }: { placeId?: string }) {
  const bans = useMemo(() => bansOf(placeId), [placeId]);
  const { items } = useStore(bans);
  const lift = (userId: string) =>
    attempt(parley.request(UnbanUserDocument, { input: { userId, placeId } }).then(bans.refresh));
  return (
    <Items list={bans} icon={CircleCheck} whenEmpty={t("Nobody is banned here.")}>
      <ul className="rows">
        {items.map(({ id, user, until, reason, createdBy }) => (
          <li key={id} className="row" data-id={id}>
            <Avatar user={user} />
            <span className="summary">
              <UserLink user={user} />
              <span className="muted">
                {until ? t("Until {time}", { time: formatTime(until) }) : t("Until it is lifted")}
                {reason && ` · ${reason}`}
                {createdBy && ` · ${t("by {name}", { name: createdBy.name })}`}
              </span>
            </span>
            <button onClick={onSingleClick(() => lift(user.id))}>{t("Lift")}</button>
          </li>
        ))}
      </ul>
    </Items>
  );
}
