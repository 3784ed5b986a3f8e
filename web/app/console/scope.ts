import { useSearchParams } from "wouter";

export function withScope(path: string, placeId: string | undefined): string {
  return placeId ? `${path}?${new URLSearchParams({ place: placeId })}` : path;
}

/** The space, room or post that the console is narrowed to, and a way to keep that in a link. */
export function useScope(): { placeId: string | undefined; inScope: (path: string) => string } {
  const placeId = useSearchParams()[0].get("place") ?? undefined;
  return { placeId, inScope: (path) => withScope(path, placeId) };
}
