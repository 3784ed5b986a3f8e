// What a screen shows in place of its content.
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { attempt, explain } from "../api/errors";

interface Query {
  error?: unknown;
  refetch: () => Promise<unknown>;
}

/** For a query that has no data yet: it is loading, or it failed. */
export function Pending({ query }: { query: Query }) {
  if (!query.error) return <div className="spinner" role="progressbar" aria-label="Loading" />;
  return (
    <div className="state" role="alert">
      <CircleAlert />
      <p>{explain(query.error)}</p>
      <button onClick={() => attempt(query.refetch())}>Try again</button>
    </div>
  );
}

export function Empty({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div className="state">
      <Icon />
      <p>{children}</p>
    </div>
  );
}
