import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { EventSource, type MessageEvent } from "undici";
import { expect, onTestFinished } from "vitest";
import { collect, socketClient, sseClient } from "./support/clients";
import { bodies, roomEvents, test, type Headers, type RoomEvents } from "./support/fixtures";
import type { Server } from "./support/server";

const retryAttempts = Infinity;
const pause = () => sleep(50);

const retryingClients = {
  "graphql-ws": (server: Server, headers: Headers) =>
    socketClient(server, headers, { retryAttempts, retryWait: pause, shouldRetry: () => true }),
  "graphql-sse": (server: Server, headers: Headers) => sseClient(server, headers, { retryAttempts, retry: pause }),
};

test.for(Object.entries(retryingClients))("%s resumes across a restart", async ([, connect], { server, room }) => {
  // Both clients send this very object again when they reconnect.
  const variables = { roomId: room.id, after: room.eventCursor };
  const seen: unknown[] = [];
  connect(server, room.headers).subscribe<RoomEvents>(
    { query: roomEvents, variables },
    {
      next({ data, errors }) {
        seen.push(errors ?? data?.roomEvents.edge.node.body);
        if (data) variables.after = data.roomEvents.cursor;
      },
      error: (error) => seen.push(error),
      complete: () => seen.push("complete"),
    },
  );
  await room.say(...bodies.slice(0, 2));
  await expect.poll(() => seen).toEqual(bodies.slice(0, 2));

  await server.stop();
  await server.start();
  await room.say(...bodies.slice(2));
  await expect.poll(() => seen).toEqual(bodies);
});

test("EventSource resumes by itself, before its first event and after it", async ({ server, room }) => {
  const search = new URLSearchParams({ query: roomEvents, variables: JSON.stringify({ roomId: room.id }) });
  const source = new EventSource(`${server.url}?${search}`, { node: { reconnectionTime: 200 } });
  onTestFinished(() => source.close());
  const seen: string[] = [];
  source.addEventListener("next", (event) => {
    const { data }: { data: RoomEvents } = JSON.parse((event as MessageEvent<string>).data);
    seen.push(data.roomEvents.edge.node.body);
  });
  await once(source, "open");

  for (const missed of [bodies.slice(0, 2), bodies.slice(2)]) {
    const expected = [...seen, ...missed];
    await server.stop();
    // On another port, so that the client cannot be back before the comments are written.
    await server.runElsewhere(() => room.say(...missed));
    await server.start();
    await expect.poll(() => seen).toEqual(expected);
  }
});

test("graphql-ws gives up on a bad token once its attempts are spent", async ({ server, room }) => {
  const codes: number[] = [];
  const client = socketClient(
    server,
    { Authorization: "Bearer garbled" },
    { retryAttempts: 2, retryWait: pause, on: { closed: (event) => codes.push((event as CloseEvent).code) } },
  );
  const results = collect(client.subscribe, { query: roomEvents, variables: { roomId: room.id } });
  await expect.poll(() => results).toHaveLength(1);
  expect(codes).toEqual([4403, 4403, 4403]);
});
