import type { PlaceFragment } from "../gql";
import { t } from "../language/t";

export type Place = Extract<PlaceFragment, { viewerCanModerate: boolean }>;

export function isPlace(node: PlaceFragment | null | undefined): node is Place {
  return Boolean(node && "viewerCanModerate" in node);
}

/** A page of the host's has no text, only its key. */
export function nameOf(place: Place): string {
  return place.__typename === "Room" ? place.title : place.body.slice(0, 200) || (place.key ?? t("Deleted"));
}
