import { Ban, ListChecks, Settings2, Shield } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../language/t";
import { Dialog } from "../ui/Dialog";
import { Menu } from "../ui/Menu";
import { showDialog } from "../ui/showDialog";
import { Bans } from "./Bans";
import { ReviewQueue } from "./ReviewQueue";
import { SettingsDialog, type Place } from "./SettingsDialog";

function showList(title: string, list: ReactNode) {
  showDialog(({ onClose }) => (
    <Dialog title={title} onClose={onClose}>
      {list}
    </Dialog>
  ));
}

/** What a room's host, a post's author and the site's moderators can do there. */
export function PlaceControls({ place }: { place: Place }) {
  return (
    <div>
      <Menu label={t("Moderate")} button={<Shield />}>
        <button onClick={() => showDialog((dialog) => <SettingsDialog {...dialog} place={place} />)}>
          <Settings2 /> {t("Settings")}
        </button>
        <button onClick={() => showList(t("Review queue"), <ReviewQueue placeId={place.id} />)}>
          <ListChecks /> {t("Review queue")}
        </button>
        <button onClick={() => showList(t("Bans"), <Bans placeId={place.id} />)}>
          <Ban /> {t("Bans")}
        </button>
      </Menu>
    </div>
  );
}
