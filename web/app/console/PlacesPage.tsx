import { MapIcon, Settings2 } from "lucide-react";
import { LiveList } from "parley-client";
import { Link } from "wouter";
import { pollMs, useKeptList } from "../api/lists";
import { parley } from "../api/parley";
import { PostPlacesDocument, RoomPlacesDocument } from "../gql";
import { t } from "../language/t";
import { SettingsDialog } from "../moderation/SettingsDialog";
import { Items } from "../ui/Items";
import { showDialog } from "../ui/showDialog";
import { Empty } from "../ui/states";
import { nameOf, type Place } from "./places";

const kinds = {
  rooms: { label: t("Rooms"), read: (page: object) => parley.request(RoomPlacesDocument, page) },
  posts: { label: t("Posts"), read: (page: object) => parley.request(PostPlacesDocument, page) },
};

/** The rooms or posts that the viewer moderates, each with a way to its queue, its bans and its settings. */
export function PlacesPage({ kind }: { kind: keyof typeof kinds }) {
  const [{ items }, list] = useKeptList(
    `places:${kind}`,
    () => new LiveList<Place>({ pollMs, pageSize: 50, read: async (page) => (await kinds[kind].read(page)).places }),
  );
  const places = items.filter(({ viewerCanModerate }) => viewerCanModerate);
  return (
    <div className="page">
      <header className="heading">
        <h1>{t("Places")}</h1>
        <nav className="segments" aria-label={t("Kind")}>
          {Object.entries(kinds).map(([each, { label }]) => (
            <Link key={each} href={`/places/${each}`} aria-current={each === kind}>
              {label}
            </Link>
          ))}
        </nav>
      </header>
      <Items list={list} icon={MapIcon} whenEmpty={t("Nothing here yet.")}>
        {places.length === 0 ? (
          <Empty icon={MapIcon}>{t("You moderate none of these.")}</Empty>
        ) : (
          <ul className="card rows">
            {places.map((place) => (
              <PlaceRow key={place.id} place={place} onSaved={() => void list.refresh()} />
            ))}
          </ul>
        )}
      </Items>
    </div>
  );
}

function PlaceRow({ place, onSaved }: { place: Place; onSaved: () => void }) {
  const { isLocked, slowModeSeconds, requiresApproval } = place.settings;
  const rules = [
    isLocked && t("locked"),
    slowModeSeconds > 0 && t("slow mode {count}s", { count: slowModeSeconds }),
    requiresApproval && t("needs approval"),
  ];
  return (
    <li className="row" data-id={place.id}>
      <Link className="summary" href={`/?place=${place.id}`}>
        <strong>{nameOf(place)}</strong>
        <small>{rules.filter(Boolean).join(" · ") || t("open to all")}</small>
      </Link>
      <button
        className="icon"
        aria-label={t("Settings")}
        onClick={() => showDialog((dialog) => <SettingsDialog {...dialog} place={place} onSaved={onSaved} />)}
      >
        <Settings2 />
      </button>
    </li>
  );
}
