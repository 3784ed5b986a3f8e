import { createContext, use } from "react";
import type { ViewerQuery } from "../gql";

export type Viewer = NonNullable<ViewerQuery["viewer"]>;

export const ViewerContext = createContext<Viewer | null>(null);

/** The signed-in user, or null for a guest. */
export function useViewer(): Viewer | null {
  return use(ViewerContext);
}

/** What the viewer moderates, beyond their own posts and rooms. */
export function useModerated(): { site: boolean; spaceIds: string[]; any: boolean } {
  const viewer = useViewer();
  const site = viewer !== null && viewer.role !== "MEMBER";
  const spaceIds = viewer?.spaces.nodes.filter(({ viewerCanModerate }) => viewerCanModerate).map(({ id }) => id) ?? [];
  return { site, spaceIds, any: site || spaceIds.length > 0 };
}
