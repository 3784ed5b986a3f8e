import type { Mention } from "parley-client";
import { parley } from "../api/parley";
import { useQuery } from "../api/useQuery";
import { BanUserDocument, PlaceDocument } from "../gql";
import { t } from "../language/t";
import { useModerated } from "../shell/viewer";
import { FormDialog, type Fields } from "../ui/FormDialog";
import type { DialogProps } from "../ui/showDialog";
import { toast } from "../ui/toast";

interface Props extends DialogProps {
  user: Mention;
  /** The post, room or space to offer, beside what it is in. */
  placeId?: string;
  onBanned?: () => unknown;
}

export function BanDialog({ user, placeId, onBanned, onClose }: Props) {
  const moderatesSite = useModerated().site;

  async function ban({ where, minutes, reason, purge }: Fields) {
    const until = minutes ? new Date(parley.now() + Number(minutes) * 60_000).toISOString() : null;
    const input = {
      userId: user.id,
      placeId: where || null,
      until,
      reason: reason?.trim() || null,
      deleteMessages: Boolean(purge),
    };
    await parley.request(BanUserDocument, { input });
    toast(t("{name} is banned.", { name: user.name }));
    onBanned?.();
  }

  return (
    <FormDialog
      title={t("Ban {name}", { name: user.name })}
      action={t("Ban")}
      isDestructive
      onSubmit={ban}
      onClose={onClose}
    >
      <label>
        {t("Reason, which they will see")} <input name="reason" maxLength={500} />
      </label>
      <label>
        {t("Where")}
        <select name="where">
          {placeId && <PlaceOptions placeId={placeId} />}
          {moderatesSite && <option value="">{t("The whole site")}</option>}
        </select>
      </label>
      <label>
        {t("For how long")}
        <select name="minutes">
          <option value="10">{t("10 minutes")}</option>
          <option value="1440">{t("A day")}</option>
          <option value="10080">{t("A week")}</option>
          <option value="">{t("Until it is lifted")}</option>
        </select>
      </label>
      <label className="check">
        <input type="checkbox" name="purge" /> {t("Delete everything they wrote there")}
      </label>
    </FormDialog>
  );
}

function PlaceOptions({ placeId }: { placeId: string }) {
  const place = useQuery(PlaceDocument, { id: placeId }).data?.node;
  const outer = place && "space" in place ? place.space : undefined;
  return (
    <>
      <option value={placeId}>
        {place?.__typename === "Space" ? t("All of {name}", { name: place.name }) : t("This post or room")}
      </option>
      {outer?.viewerCanModerate && <option value={outer.id}>{t("All of {name}", { name: outer.name })}</option>}
    </>
  );
}
