import { createTransport, type Transport } from "@graphiql/toolkit";
import { createClient } from "graphql-ws";
import { httpUrl, socketUrl } from "../server";

function transportWith(headers?: Record<string, string>): Transport {
  return createTransport({
    url: httpUrl,
    supportedMethods: ["POST"],
    enableIncrementalDelivery: false,
    // It connects only if the operation is a subscription. Without retries, a refused token shows at once.
    subscriptionClient: createClient({ url: socketUrl, connectionParams: headers, retryAttempts: 0 }),
  });
}

/** GraphiQL gives the Headers pane only to HTTP requests. This gives it to subscriptions too. */
export const transport: Transport = {
  ...transportWith(),
  send: (request) => transportWith(request.headers).send(request),
};
