import { describe, expect } from "vitest";
import { collect, queryingClients, subscribingClients, type Execute } from "./support/clients";
import { addComment, bodies, commentsPage, roomEvents, test, type CommentsPage } from "./support/fixtures";

async function first(execute: Execute, query: string, variables: Record<string, unknown>) {
  const results = collect(execute, { query, variables });
  await expect.poll(() => results.length, { interval: 5 }).toBeGreaterThan(0);
  return results[0];
}

describe.for(Object.entries(queryingClients))("%s", ([, connect]) => {
  test("mutates as the token's user", async ({ server, room }) => {
    const execute = connect(server, server.authorize("Lily"));
    const result = await first(execute, addComment, { roomId: room.id, body: "你好" });
    expect(result).toMatchObject({ data: { addComment: { comment: { body: "你好", author: { name: "Lily" } } } } });
  });

  test("pages through a room", async ({ server, room }) => {
    await room.say(...bodies);
    const execute = connect(server, room.headers);
    const pages = [];
    for (let pageInfo = { hasNextPage: true, endCursor: "" }; pageInfo.hasNextPage;) {
      const { data } = await first(execute, commentsPage, { roomId: room.id, after: pageInfo.endCursor });
      const { comments } = (data as CommentsPage).room;
      pages.push(comments.edges.map((edge) => edge.node.body));
      pageInfo = comments.pageInfo;
    }
    expect(pages).toEqual([bodies.slice(0, 2), bodies.slice(2, 4), bodies.slice(4)]);
  });

  test("reads the code of a refused mutation", async ({ server, room }) => {
    const { errors } = await first(connect(server, room.headers), addComment, { roomId: room.id, body: " " });
    expect(errors?.[0].extensions).toMatchObject({ code: "BAD_USER_INPUT", field: "body" });
  });
});

describe.for(Object.entries(subscribingClients))("%s", ([, connect]) => {
  test("gets what it missed, then what follows", async ({ server, room }) => {
    await room.say(bodies[0]);
    const variables = { roomId: room.id, after: room.eventCursor };
    const results = collect(connect(server, room.headers), { query: roomEvents, variables });
    await expect.poll(() => results).toHaveLength(1);

    await room.say(...bodies.slice(1));
    await expect
      .poll(() => results)
      .toMatchObject(bodies.map((body) => ({ data: { roomEvents: { edge: { node: { body } } } } })));
  });

  test("subscribes as the token's user", async ({ server, room }) => {
    const { data } = await first(connect(server, room.headers), "subscription { reminders { kind count } }", {});
    expect(data).toEqual({ reminders: expect.arrayContaining([{ kind: "MENTION", count: 0 }]) });
  });

  test("reads the code of a refused subscription", async ({ server, room }) => {
    const { errors } = await first(connect(server, room.headers), roomEvents, { roomId: room.id, after: "garbled" });
    expect(errors?.[0].extensions).toMatchObject({ code: "BAD_USER_INPUT", field: "after" });
  });
});
