import { useMutation } from "@apollo/client/react";
import { DeleteMessageDocument, EditMessageDocument, type MessageFragment } from "../gql";
import { sampleUsers } from "../api/session";
import { Dialog } from "../ui/Dialog";
import { FormDialog } from "../ui/FormDialog";
import { Body } from "./Body";
import { Composer, type Draft } from "./Composer";
import type { Named } from "./mentions";

/** A direct message has no mentions. */
export type EditableMessage = MessageFragment & { mentions?: Named[] };

interface Props {
  message: EditableMessage;
  onClose: () => void;
}

export function EditDialog({ message, onClose }: Props) {
  const [edit] = useMutation(EditMessageDocument);
  const { id, mentions } = message;
  const people = mentions ? [...new Map([...mentions, ...sampleUsers].map((user) => [user.id, user])).values()] : [];
  const save = ({ body, mentionIds }: Draft) =>
    edit({ variables: { input: { id, body, mentionIds: mentions && mentionIds } } }).then(onClose);
  return (
    <Dialog title="Edit" onClose={onClose}>
      <Composer label="Text" action="Save" initialBody={message.body} people={people} onSend={save} />
    </Dialog>
  );
}

export function DeleteDialog({ message, onClose }: Props) {
  const [remove] = useMutation(DeleteMessageDocument, { variables: { id: message.id } });
  return (
    <FormDialog title="Delete for everyone?" action="Delete" isDestructive onSubmit={() => remove()} onClose={onClose}>
      <blockquote>
        <Body message={message} />
      </blockquote>
    </FormDialog>
  );
}
