import { serverAudits } from "graphql-http";
import { expect } from "vitest";
import { test } from "./support/fixtures";

let url = "";

// Every audit must pass, whether the specification says MUST, SHOULD or MAY.
test.for(serverAudits({ url: () => url }))("$id $name", async (audit, { server }) => {
  url = server.url;
  const result = await audit.fn();
  expect(result.status === "ok" ? "ok" : result.reason).toBe("ok");
});
