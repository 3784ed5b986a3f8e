import { createTransport, type Transport } from "@graphiql/toolkit";
import { createClient, type Client } from "graphql-ws";
import { httpUrl, socketUrl } from "../app/server";

/** It connects only if the operation is a subscription. Without retries, a refused token shows at once. */
function socketWith(headers?: Record<string, string>): Client {
  const socket = createClient({ url: socketUrl, connectionParams: headers, retryAttempts: 0 });
  return {
    ...socket,
    iterate: (payload) => {
      const results = socket.iterate<never, never>(payload);
      const next = results.next.bind(results);
      results.next = () => next().catch((cause) => ({ value: { errors: errorsOf(cause) as never } }));
      return results;
    },
  };
}

/** GraphiQL shows a failure as JSON, which leaves out all that a socket's event says. */
function errorsOf(cause: unknown): unknown {
  if (Array.isArray(cause)) return cause;
  if (cause instanceof CloseEvent)
    return [{ message: cause.reason || "The connection was closed.", extensions: { closeCode: cause.code } }];
  return [{ message: cause instanceof Error ? cause.message : "The server cannot be reached." }];
}

function transportWith(headers?: Record<string, string>): Transport {
  return createTransport({
    url: httpUrl,
    supportedMethods: ["POST"],
    enableIncrementalDelivery: false,
    subscriptionClient: socketWith(headers),
  });
}

/** GraphiQL gives the Headers pane only to HTTP requests. This gives it to subscriptions too. */
export const transport: Transport = {
  ...transportWith(),
  send: (request) => transportWith(request.headers).send(request),
};
