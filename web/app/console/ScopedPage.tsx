import { ShieldX, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link, Redirect, useLocation, useSearchParams } from "wouter";
import { useQuery } from "../api/useQuery";
import { PlaceDocument } from "../gql";
import { t } from "../language/t";
import { useViewer } from "../shell/viewer";
import { Empty, Pending } from "../ui/states";
import { isPlace, nameOf } from "./places";

/** The place that the console is narrowed to, and a way to keep that in a link. */
export function useScope(): { placeId: string | undefined; inScope: (path: string) => string } {
  const placeId = useSearchParams()[0].get("place") ?? undefined;
  return { placeId, inScope: (path) => (placeId ? `${path}?${new URLSearchParams({ place: placeId })}` : path) };
}

interface Props {
  title: string;
  children: (placeId: string | undefined) => ReactNode;
}

/** A page about one place or the whole site. Someone who moderates only their own places must choose one. */
export function ScopedPage({ title, children }: Props) {
  const { placeId } = useScope();
  const moderatesSite = useViewer()?.role !== "MEMBER";
  if (placeId) return <PlacePage title={title} placeId={placeId} children={children} />;
  if (!moderatesSite) return <Redirect to="/places" replace />;
  return (
    <div className="page">
      <header className="heading">
        <h1>{title}</h1>
        <span className="muted">{t("The whole site")}</span>
      </header>
      {children(undefined)}
    </div>
  );
}

function PlacePage({ title, placeId, children }: Props & { placeId: string }) {
  const [path] = useLocation();
  const query = useQuery(PlaceDocument, { id: placeId });
  const place = query.data?.node;
  if (!query.data) return <Pending state={query} onRetry={query.refresh} />;
  if (!isPlace(place) || !place.viewerCanModerate)
    return <Empty icon={ShieldX}>{t("You do not moderate that place.")}</Empty>;
  return (
    <div className="page">
      <header className="heading">
        <h1>{title}</h1>
        <Link className="button scope" href={path} title={t("Leave this place")}>
          <bdi>{nameOf(place)}</bdi> <X />
        </Link>
      </header>
      {children(placeId)}
    </div>
  );
}
