import { useState } from "react";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { FormDialog } from "../ui/FormDialog";
import type { DialogProps } from "../ui/showDialog";

export function JumpDialog({ onJump, onClose }: DialogProps & { onJump: (time: Date) => unknown }) {
  const [suggested] = useState(() => localTime(parley.now() - 30 * 60_000));
  return (
    <FormDialog
      title={t("Jump to a time")}
      action={t("Jump")}
      onSubmit={({ at }) => void onJump(new Date(at!))}
      onClose={onClose}
    >
      <label>
        {t("Show comments from")}
        <input
          name="at"
          type="datetime-local"
          defaultValue={suggested}
          min="1970-01-02T00:00"
          max="9999-01-01T00:00"
          required
        />
      </label>
    </FormDialog>
  );
}

/** In the form that a datetime-local input takes. */
function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
