import { mutate, type PlaceSettings } from "parley-client";
import { useRequest, useSession, useTexts } from "./hooks";
import { Problem } from "./parts";

/** The settings of a post or a room, for its moderators. Each box follows the place's own event. */
export function Moderation({ place: { id, settings } }: { place: { id: string; settings: PlaceSettings } }) {
  const t = useTexts();
  const { client, server } = useSession();
  const { run, problem } = useRequest();
  return (
    <>
      <div class="row note" role="group" aria-label={t("moderate")}>
        {(["isLocked", "requiresApproval"] as const).map((name) => (
          <label key={name} class="check">
            <input
              type="checkbox"
              checked={settings[name]}
              onClick={(event) => {
                event.preventDefault();
                run(() => mutate(client, "updatePlace", { placeId: id, [name]: !settings[name] }));
              }}
            />
            {t(name)}
          </label>
        ))}
        <a href={`${server}/console?place=${id}`} target="_blank" rel="noreferrer">
          {t("reviewQueue")}
        </a>
      </div>
      <Problem text={problem} />
    </>
  );
}
