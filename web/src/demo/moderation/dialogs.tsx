import { useMutation } from "@apollo/client/react";
import { BanUserDocument, ReportMessageDocument, type PersonFragment } from "../gql";
import { FormDialog, type Fields } from "../ui/FormDialog";
import { toast } from "../ui/toast";

export function ReportDialog({ messageId, onClose }: { messageId: string; onClose: () => void }) {
  const [report] = useMutation(ReportMessageDocument);

  async function submit({ reason = "" }: Fields) {
    await report({ variables: { messageId, reason } });
    toast("Reported. A moderator will take a look.");
  }

  return (
    <FormDialog title="Report this message" action="Report" onSubmit={submit} onClose={onClose}>
      <label>
        What is wrong with it? <input name="reason" required />
      </label>
    </FormDialog>
  );
}

export function BanDialog({ user, placeId, onClose }: { user: PersonFragment; placeId?: string; onClose: () => void }) {
  const [ban] = useMutation(BanUserDocument);

  async function submit({ minutes, reason, purge }: Fields) {
    const until = minutes ? new Date(Date.now() + Number(minutes) * 60_000).toISOString() : null;
    await ban({
      variables: { input: { userId: user.id, placeId, until, reason: reason || null, deleteMessages: Boolean(purge) } },
    });
    toast(`${user.name} is banned here.`);
  }

  return (
    <FormDialog title={`Ban ${user.name}`} action="Ban" isDestructive onSubmit={submit} onClose={onClose}>
      <label>
        Reason <input name="reason" />
      </label>
      <label>
        For how long
        <select name="minutes">
          <option value="10">10 minutes</option>
          <option value="1440">A day</option>
          <option value="">Until it is lifted</option>
        </select>
      </label>
      <label className="check">
        <input type="checkbox" name="purge" /> Delete everything they wrote here
      </label>
    </FormDialog>
  );
}
