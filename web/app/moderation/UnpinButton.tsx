import { PinOff } from "lucide-react";
import { setPinned } from "parley-client";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { t } from "../language/t";

export function UnpinButton({ messageId }: { messageId: string }) {
  return (
    <button className="icon" aria-label={t("Unpin")} onClick={() => attempt(setPinned(parley, messageId, false))}>
      <PinOff />
    </button>
  );
}
