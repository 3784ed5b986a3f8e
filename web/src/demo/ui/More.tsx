import { attempt } from "../api/errors";
import type { NextPageFragment, PreviousPageFragment } from "../gql";

interface Props<PageInfo, Variables> {
  pageInfo: PageInfo;
  query: { loading: boolean; fetchMore: (options: { variables: Variables }) => Promise<unknown> };
}

export function ShowMore({ pageInfo, query }: Props<NextPageFragment, { after: string | null }>) {
  const load = () => attempt(query.fetchMore({ variables: { after: pageInfo.endCursor } }));
  return (
    pageInfo.hasNextPage && (
      <button className="more" disabled={query.loading} onClick={load}>
        Show more
      </button>
    )
  );
}

export function ShowEarlier({ pageInfo, query }: Props<PreviousPageFragment, { before: string | null }>) {
  const load = () => attempt(query.fetchMore({ variables: { before: pageInfo.startCursor } }));
  return (
    pageInfo.hasPreviousPage && (
      <button className="more" disabled={query.loading} onClick={load}>
        Show earlier
      </button>
    )
  );
}
