import { useMutation } from "@apollo/client/react";
import { PinOff } from "lucide-react";
import { attempt } from "../api/errors";
import { SetPinnedDocument } from "../gql";

export function UnpinButton({ messageId }: { messageId: string }) {
  const [unpin] = useMutation(SetPinnedDocument, { variables: { messageId, pinned: false } });
  return (
    <button className="icon" aria-label="Unpin" onClick={() => attempt(unpin())}>
      <PinOff />
    </button>
  );
}
