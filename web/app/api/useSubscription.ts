import type { Operation } from "parley-client";
import { useEffect, useState } from "react";
import { parley } from "./parley";

/** The latest result of a subscription that starts with the present value. It is undefined until then. */
export function useSubscription<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Data | undefined {
  const json = JSON.stringify(variables);
  const [latest, setLatest] = useState<{ json: string; data?: Data }>();
  useEffect(() => {
    const end = () => setLatest(undefined);
    return parley.subscribe<{ data?: Data }>(
      { query: operation.toString(), variables: JSON.parse(json) as Record<string, unknown> },
      { next: ({ data }) => setLatest({ json, data }), error: end, complete: end },
    );
  }, [operation, json]);
  return latest?.json === json ? latest.data : undefined;
}
