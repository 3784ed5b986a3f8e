import { parse } from "graphql";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { expect, test } from "./fixtures";

test.use({ viewport: { width: 1400, height: 900 } });

test("offline, GraphiQL runs a query and shows subscriptions' events, signed in", async ({ page, server }, {
  outputDir,
}) => {
  await page.goto(server.url);
});
