import { CombinedGraphQLErrors } from "@apollo/client";
import { toast } from "../ui/toast";

/** Parley's own errors are written for people to read. Anything else means that it was not reached. */
export function explain(error: unknown): string {
  if (!CombinedGraphQLErrors.is(error)) return "The server cannot be reached. Try again in a moment.";
  return error.message.charAt(0).toUpperCase() + error.message.slice(1);
}

/** Runs a request that has no place of its own to show a failure. */
export function attempt(request: Promise<unknown>, success?: string) {
  request.then(
    () => success && toast(success),
    (error) => toast(explain(error)),
  );
}
