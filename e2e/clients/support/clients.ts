import { Client as Urql, fetchExchange, subscriptionExchange, type Exchange } from "@urql/core";
import { parse, OperationTypeNode, getOperationAST } from "graphql";
import * as http from "graphql-http";
import * as sse from "graphql-sse";
import * as ws from "graphql-ws";
import { SubscriptionClient } from "subscriptions-transport-ws";
import { onTestFinished } from "vitest";
import type { Headers } from "./fixtures";
import type { Server } from "./server";

export type Result = { data?: unknown; errors?: readonly { extensions?: { code?: unknown } }[] };
type Request = { query: string; variables: Record<string, unknown> };
type Sink = { next(result: Result): void; error(error: unknown): void; complete(): void };

/** Starts an operation of any kind. The client closes with the test. */
export type Execute = (request: Request, sink: Sink) => unknown;
type Connect = (server: Server, headers: Headers) => Execute;

export function socketClient(server: Server, headers: Headers, options?: Partial<ws.ClientOptions>) {
  const client = ws.createClient({ url: server.socketUrl, connectionParams: headers, ...options });
  onTestFinished(() => client.dispose());
  return client;
}

export function sseClient(server: Server, headers: Headers, options?: Partial<sse.ClientOptions<false>>) {
  const client = sse.createClient({ url: server.url, headers, ...options });
  onTestFinished(() => client.dispose());
  return client;
}

const legacy: Connect = (server, headers) => {
  const client = new SubscriptionClient(server.socketUrl, { connectionParams: headers }, WebSocket);
  onTestFinished(() => client.close());
  return (request, sink) => client.request(request).subscribe(sink);
};

/** Without an exchange for subscriptions, urql fetches them as SSE. */
function urql(server: Server, headers: Headers, ...exchanges: Exchange[]): Execute {
  const client = new Urql({
    url: server.url,
    fetchOptions: { headers },
    fetchSubscriptions: exchanges.length === 0,
    exchanges: [...exchanges, fetchExchange],
  });
  return ({ query, variables }, sink) => {
    const kind = getOperationAST(parse(query))?.operation ?? OperationTypeNode.QUERY;
    const { unsubscribe } = client[kind](query, variables).subscribe(({ data, error }) => {
      if (error?.networkError) sink.error(error.networkError);
      else sink.next({ data, errors: error?.graphQLErrors });
    });
    onTestFinished(() => unsubscribe());
  };
}

const urqlWithSocket: Connect = (server, headers) => {
  const socket = socketClient(server, headers);
  const subscriptions = subscriptionExchange({
    forwardSubscription: (request) => ({
      subscribe: (sink) => ({ unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink) }),
    }),
  });
  return urql(server, headers, subscriptions);
};

export const subscribingClients: Record<string, Connect> = {
  "graphql-ws": (server, headers) => socketClient(server, headers).subscribe,
  "graphql-sse": (server, headers) => sseClient(server, headers).subscribe,
  "subscriptions-transport-ws": legacy,
  "urql with graphql-ws": urqlWithSocket,
  "urql with SSE": urql,
};

export const queryingClients: Record<string, Connect> = {
  ...subscribingClients,
  "graphql-http": (server, headers) => http.createClient({ url: server.url, headers }).subscribe,
};

/** Collects an operation's results as they come. A failure is a result too, so that an assertion shows it. */
export function collect(execute: Execute, request: Request) {
  const results: Result[] = [];
  execute(request, {
    next: (result) => results.push(result),
    error: (error) => results.push({ errors: [error].flat() as Result["errors"] }),
    complete() {},
  });
  return results;
}
