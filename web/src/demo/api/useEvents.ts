import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { useEffect, useEffectEvent } from "react";
import { SubscriptionError } from "../../client/parley";
import { toast } from "../ui/toast";

/**
 * Follows a stream from `after`, the eventCursor of the page on screen, so that nothing falls between the two.
 * Apollo updates every cached object that an event carries; `onEvent` is left to change lists.
 */
export function useEvents<Event, Variables extends OperationVariables>(
  query: TypedDocumentNode<{ event: Event }, Variables>,
  variables: NoInfer<Variables> & { after: string | undefined },
  onEvent: (event: Event) => void,
  fetchPolicy?: "no-cache",
) {
  const apollo = useApolloClient();
  const start = useEffectEvent(() => apollo.subscribe({ query, variables, fetchPolicy }));
  const handle = useEffectEvent(onEvent);
  const identity = variables.after && JSON.stringify(variables);

  useEffect(() => {
    if (!identity) return;
    const subscription = start().subscribe(({ data, error }) => {
      if (data) handle(data.event);
      else if (error && !isExpiredCursor(error)) toast(`Live updates stopped: ${error.message}`);
    });
    return () => subscription.unsubscribe();
  }, [identity]);
}

function isExpiredCursor(error: unknown): boolean {
  return error instanceof SubscriptionError && error.code === "CURSOR_EXPIRED";
}
