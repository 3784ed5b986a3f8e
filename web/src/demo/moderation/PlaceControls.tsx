import { useMutation } from "@apollo/client/react";
import { Ban, ListChecks, Settings2, Shield } from "lucide-react";
import { useState } from "react";
import { UpdatePlaceDocument, type SettingsFragment } from "../gql";
import { Dialog } from "../ui/Dialog";
import { FormDialog, type Fields } from "../ui/FormDialog";
import { Menu } from "../ui/Menu";
import { Bans } from "./Bans";
import { ReviewQueue } from "./ReviewQueue";

interface Props {
  placeId: string;
  settings: SettingsFragment;
  /** Only a room has one. */
  title?: string;
}

/** What a room's host, a post's author and the site's moderators can do there. */
export function PlaceControls(place: Props) {
  const [dialog, setDialog] = useState<"settings" | "queue" | "bans">();
  const close = () => setDialog(undefined);
  return (
    <div>
      <Menu label="Moderate" button={<Shield />}>
        <button onClick={() => setDialog("settings")}>
          <Settings2 /> Settings
        </button>
        <button onClick={() => setDialog("queue")}>
          <ListChecks /> Review queue
        </button>
        <button onClick={() => setDialog("bans")}>
          <Ban /> Bans
        </button>
      </Menu>
      {dialog === "settings" && <SettingsDialog {...place} onClose={close} />}
      {dialog === "queue" && (
        <Dialog title="Review queue" onClose={close}>
          <ReviewQueue placeId={place.placeId} />
        </Dialog>
      )}
      {dialog === "bans" && (
        <Dialog title="Bans" onClose={close}>
          <Bans placeId={place.placeId} />
        </Dialog>
      )}
    </div>
  );
}

function SettingsDialog({ placeId, settings, title, onClose }: Props & { onClose: () => void }) {
  const [update] = useMutation(UpdatePlaceDocument);

  function save(fields: Fields) {
    const input = {
      placeId,
      title: fields.title,
      slowModeSeconds: Number(fields.slowModeSeconds),
      requiresApproval: "requiresApproval" in fields,
      isLocked: "isLocked" in fields,
    };
    return update({ variables: { input } });
  }

  return (
    <FormDialog title="Settings" action="Save" onSubmit={save} onClose={onClose}>
      {title !== undefined && (
        <label>
          Title <input name="title" defaultValue={title} required />
        </label>
      )}
      <label>
        Slow mode: seconds between one person's messages
        <input name="slowModeSeconds" type="number" min={0} defaultValue={settings.slowModeSeconds} required />
      </label>
      <label className="check">
        <input name="requiresApproval" type="checkbox" defaultChecked={settings.requiresApproval} /> Hold new messages
        for approval
      </label>
      <label className="check">
        <input name="isLocked" type="checkbox" defaultChecked={settings.isLocked} /> Lock, so that only moderators can
        write
      </label>
    </FormDialog>
  );
}
