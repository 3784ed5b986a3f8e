import { Ban, Ellipsis, Flag, Pencil, Pin, Trash2, UserRoundX } from "lucide-react";
import { setPinned, type Message } from "parley-client";
import type { ReactNode } from "react";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { BanDialog } from "../moderation/BanDialog";
import { setBlocked, useIsBlocked } from "../shell/blocks";
import { isConsole } from "../shell/site";
import { useViewer } from "../shell/viewer";
import { Menu } from "../ui/Menu";
import { showDialog } from "../ui/showDialog";
import { DeleteDialog, EditDialog, ReportDialog } from "./dialogs";
import { ReactionPicker } from "./Reactions";

interface Props {
  message: Message;
  /** The post or room that the message is in, if the viewer moderates it. */
  moderatedPlaceId?: string;
  children?: ReactNode;
}

export function MessageMenu(props: Props) {
  const viewer = useViewer();
  if (props.message.isDeleted || !(viewer ?? props.children)) return null;
  return (
    <Menu label={t("More actions")} button={<Ellipsis />}>
      {viewer && !isConsole && <ReactionPicker message={props.message} />}
      {props.children}
      {viewer && <Actions {...props} isOwn={props.message.author?.id === viewer.user.id} />}
    </Menu>
  );
}

/** What the viewer may do to a message. The server checks each of these again. */
function Actions({ message, moderatedPlaceId, isOwn }: Props & { isOwn: boolean }) {
  const other = isOwn ? null : message.author;
  const isBlocked = useIsBlocked(other?.id);
  return (
    <>
      {isOwn && (
        <button onClick={() => showDialog((dialog) => <EditDialog {...dialog} message={message} />)}>
          <Pencil /> {t("Edit")}
        </button>
      )}
      {moderatedPlaceId && message.__typename !== "Post" && (
        <button onClick={() => attempt(setPinned(parley, message.id, true))}>
          <Pin /> {t("Pin")}
        </button>
      )}
      {!isOwn && !isConsole && (
        <button onClick={() => showDialog((dialog) => <ReportDialog {...dialog} message={message} />)}>
          <Flag /> {t("Report")}
        </button>
      )}
      {other && !isConsole && (
        <button onClick={() => attempt(setBlocked(other, !isBlocked))}>
          <UserRoundX /> {isBlocked ? t("Unblock") : t("Block")}
        </button>
      )}
      {other && moderatedPlaceId && (
        <button
          onClick={() => showDialog((dialog) => <BanDialog {...dialog} user={other} placeId={moderatedPlaceId} />)}
        >
          <Ban /> {t("Ban")}
        </button>
      )}
      {(isOwn || moderatedPlaceId) && (
        <button
          className="danger"
          onClick={() => showDialog((dialog) => <DeleteDialog {...dialog} message={message} />)}
        >
          <Trash2 /> {t("Delete")}
        </button>
      )}
    </>
  );
}
