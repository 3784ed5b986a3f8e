import { Ban, Ellipsis, Flag, Pencil, Pin, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { apollo } from "../api/apollo";
import { attempt } from "../api/errors";
import { SetPinnedDocument } from "../gql";
import { BanDialog, ReportDialog } from "../moderation/dialogs";
import { useViewer } from "../shell/viewer";
import { Menu } from "../ui/Menu";
import { DeleteDialog, EditDialog, type EditableMessage } from "./dialogs";

interface Props {
  message: EditableMessage;
  /** The post or room that the message is in, if the viewer moderates it. */
  moderatedPlaceId?: string;
  children?: ReactNode;
}

/** What the viewer may do to a message. The server checks each of these again. */
export function MessageMenu({ message, moderatedPlaceId, children }: Props) {
  const viewer = useViewer();
  const [dialog, setDialog] = useState<"edit" | "delete" | "report" | "ban">();
  const close = () => setDialog(undefined);
  const pin = () =>
    attempt(apollo.mutate({ mutation: SetPinnedDocument, variables: { messageId: message.id, pinned: true } }));

  if (message.isDeleted || !(viewer || children)) return null;
  const { author } = message;
  const isOwn = viewer !== null && author?.id === viewer.user.id;
  const isOthers = viewer !== null && !isOwn;
  return (
    <>
      <Menu label="More actions" button={<Ellipsis />}>
        {children}
        {isOwn && (
          <button onClick={() => setDialog("edit")}>
            <Pencil /> Edit
          </button>
        )}
        {moderatedPlaceId && message.__typename !== "Post" && (
          <button onClick={pin}>
            <Pin /> Pin
          </button>
        )}
        {isOthers && (
          <button onClick={() => setDialog("report")}>
            <Flag /> Report
          </button>
        )}
        {isOthers && author && moderatedPlaceId && (
          <button onClick={() => setDialog("ban")}>
            <Ban /> Ban
          </button>
        )}
        {(isOwn || moderatedPlaceId) && (
          <button className="danger" onClick={() => setDialog("delete")}>
            <Trash2 /> Delete
          </button>
        )}
      </Menu>
      {dialog === "edit" && <EditDialog message={message} onClose={close} />}
      {dialog === "delete" && <DeleteDialog message={message} onClose={close} />}
      {dialog === "report" && <ReportDialog messageId={message.id} onClose={close} />}
      {dialog === "ban" && author && <BanDialog user={author} placeId={moderatedPlaceId} onClose={close} />}
    </>
  );
}
