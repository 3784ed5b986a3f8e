import { randomUUID } from "node:crypto";
import { test as base, expect } from "vitest";
import { WebSocket } from "ws";
import { Server } from "./server";

// Node 20 has no WebSocket of its own.
Object.assign(globalThis, { WebSocket });

export type Headers = { Authorization: string };

export interface Room {
  id: string;
  /** Who created it. */
  headers: Headers;
  /** From before the first comment. */
  eventCursor: string;
  /** Adds comments in order, through plain fetch. */
  say(...bodies: string[]): Promise<void>;
}

export const addComment = `
  mutation AddComment($roomId: ID!, $body: String!) {
    addComment(input: { roomId: $roomId, body: $body }) { comment { id body author { id name } } }
  }`;

export const commentsPage = `
  query CommentsPage($roomId: ID!, $after: String) {
    room(id: $roomId) {
      id
      comments(first: 2, after: $after, order: OLDEST_FIRST) {
        edges { cursor node { id body } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`;

export const roomEvents = `
  subscription RoomEvents($roomId: ID!, $after: String) {
    roomEvents(roomId: $roomId, after: $after) { cursor ... on CommentAdded { edge { cursor node { id body } } } }
  }`;

export type Edge = { node: { body: string } };
export type CommentsPage = {
  room: { comments: { edges: Edge[]; pageInfo: { hasNextPage: boolean; endCursor: string } } };
};
export type RoomEvents = { roomEvents: { cursor: string; edge: Edge } };

/** Five bodies, which fill three pages, with characters that framing or escaping could damage. */
export const bodies = ["one", "今天很开心 🎉", "two\n\ndata: lines", '"quoted" \\ <b>&', "five"];

async function createRoom(server: Server): Promise<Room> {
  const headers = server.authorize(randomUUID());
  const post = async (query: string, variables?: object) => {
    const response = await fetch(server.url, {
      method: "POST",
      headers: { ...headers, "Content-Type": "application/json" },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    expect(errors).toBeUndefined();
    return data;
  };
  const { createRoom } = await post(
    `mutation { createRoom(input: { title: "Launch" }) { room { id comments { eventCursor } } } }`,
  );
  const { id, comments } = createRoom.room;
  return {
    id,
    headers,
    eventCursor: comments.eventCursor,
    async say(...bodies) {
      for (const body of bodies) await post(addComment, { roomId: id, body });
    },
  };
}

/** Each file has a server, and each test a room. */
export const test = base.extend<{ server: Server; room: Room }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = new Server();
      await server.start();
      await use(server);
      await server.close();
    },
    { scope: "file" },
  ],
  room: async ({ server }, use) => use(await createRoom(server)),
});
