import type { Ban, LiveRoom, LiveThread, PlaceSettings, StandingState } from "parley-client";
import { useStore } from "parley-client/react";
import { useSyncExternalStore } from "react";
import { parley } from "../api/parley";
import { t } from "../language/t";
import { formatTime } from "../ui/Time";
import { Writing, type WritingProps } from "./Writing";

interface Props extends Omit<WritingProps, "outbox" | "waitSeconds"> {
  place: LiveRoom | LiveThread;
  settings: PlaceSettings;
}

/** Writing in a room or under a post, where the settings and the viewer's standing apply. */
export function PlaceWriting({ place, settings, refusal, children, ...writing }: Props) {
  const standing = useStore(place.standing);
  // The server's time is known only to the second.
  const waitSeconds = Math.min(useSecondsUntil(standing.canWriteAt), settings.slowModeSeconds);
  return (
    <Writing
      {...writing}
      outbox={place.outbox}
      waitSeconds={waitSeconds}
      refusal={refusalOf(settings, standing) ?? refusal}
    >
      {(standing.needsApproval || (settings.requiresApproval && !standing.canModerate)) && (
        <p className="hint">{t("Your messages here appear once a moderator approves them.")}</p>
      )}
      {children}
    </Writing>
  );
}

/** Why the viewer cannot write in a place, if they cannot. */
export function refusalOf(
  { isLocked }: PlaceSettings,
  { ban, canModerate, needsMembership }: StandingState,
): string | undefined {
  if (ban) return describe(ban);
  if (needsMembership) return t("Only members can write here.");
  return isLocked && !canModerate ? t("A moderator has locked this. Nobody else can write.") : undefined;
}

function describe({ until, reason }: Ban): string {
  const ban = until ? t("You are banned here until {time}.", { time: formatTime(until) }) : t("You are banned here.");
  return reason ? `${ban} ${t("Reason: {reason}", { reason })}` : ban;
}

function useSecondsUntil(time: string | null): number {
  return useSyncExternalStore(onTick, () =>
    time ? Math.max(0, Math.ceil((Date.parse(time) - parley.now()) / 1000)) : 0,
  );
}

function onTick(listener: () => void) {
  const timer = setInterval(listener, 250);
  return () => clearInterval(timer);
}
