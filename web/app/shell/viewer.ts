import { createContext, use } from "react";
import type { ViewerQuery } from "../gql";

export type Viewer = NonNullable<ViewerQuery["viewer"]>;

export const ViewerContext = createContext<Viewer | null>(null);

/** The signed-in user, or null for a guest. */
export function useViewer(): Viewer | null {
  return use(ViewerContext);
}
