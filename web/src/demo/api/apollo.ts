import { ApolloClient, ApolloLink, HttpLink, makeVar } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { RetryLink } from "@apollo/client/link/retry";
import { print } from "@apollo/client/utilities";
import { OperationTypeNode } from "graphql";
import { Observable } from "rxjs";
import { createParleyClient, type Status } from "../../client/parley";
import { httpUrl, socketUrl } from "../../server";
import { cache } from "./cache";
import { currentToken, renewToken } from "./session";

export const connection = makeVar<Status>("connected");

const parley = createParleyClient({
  url: socketUrl,
  lazy: false, // An open socket keeps the user online, and shows at once when the server is lost.
  token: ({ refused }) => (refused ? renewToken() : currentToken()),
  onStatus: connection,
  // Each screen subscribes from its query's eventCursor, so a fresh read starts its subscription again.
  onCursorExpired: () => void apollo.refetchQueries({ include: "active" }).catch(() => undefined),
});

const subscriptions = new ApolloLink(
  ({ query, variables, operationName }) =>
    new Observable((observer) => parley.subscribe({ query: print(query), variables, operationName }, observer)),
);

const requests = ApolloLink.from([
  // Repeating a write is safe: each one has an idempotency key or sets a value.
  new RetryLink({ attempts: { max: 4 } }),
  new SetContextLink(() => ({ headers: currentToken() ? { Authorization: `Bearer ${currentToken()}` } : {} })),
  new HttpLink({ uri: httpUrl }),
]);

export const apollo: ApolloClient = new ApolloClient({
  link: ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
    subscriptions,
    requests,
  ),
  cache,
  // A read that joined an earlier one could miss a write made in between.
  queryDeduplication: false,
  // A screen reads afresh when it opens. From then on, events keep the cache current.
  defaultOptions: { watchQuery: { fetchPolicy: "network-only", nextFetchPolicy: "cache-first" } },
});
