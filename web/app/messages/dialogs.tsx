import { deleteMessage, editMessage, reportMessage, type Message } from "parley-client";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { Dialog } from "../ui/Dialog";
import { FormDialog, type Fields } from "../ui/FormDialog";
import type { DialogProps } from "../ui/showDialog";
import { toast } from "../ui/toast";
import { Body } from "./Body";
import { Composer, maxLength } from "./Composer";

interface Props extends DialogProps {
  message: Message;
}

export function EditDialog({ message, onClose }: Props) {
  return (
    <Dialog title={t("Edit")} onClose={onClose}>
      <Composer
        draftName={`edit:${message.id}`}
        label={t("Text")}
        action={t("Save")}
        initialText={message.body}
        limit={message.__typename === "Comment" ? maxLength.comment : maxLength.message}
        format={message.format}
        people={message.mentions}
        onSend={(draft) => editMessage(parley, message.id, draft).then(onClose)}
      />
    </Dialog>
  );
}

export function DeleteDialog({ message, onClose }: Props) {
  const remove = () => deleteMessage(parley, message.id);
  return (
    <FormDialog
      title={t("Delete for everyone?")}
      action={t("Delete")}
      isDestructive
      onSubmit={remove}
      onClose={onClose}
    >
      <blockquote>
        <Body message={message} showsBlocked />
      </blockquote>
    </FormDialog>
  );
}

export function ReportDialog({ message, onClose }: Props) {
  async function report({ reason = "" }: Fields) {
    await reportMessage(parley, message.id, reason);
    toast(t("Reported. A moderator will take a look."));
  }

  return (
    <FormDialog title={t("Report this message")} action={t("Report")} onSubmit={report} onClose={onClose}>
      <label>
        {t("What is wrong with it?")} <input name="reason" maxLength={500} required />
      </label>
    </FormDialog>
  );
}
