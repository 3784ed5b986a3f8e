import { createHash } from "node:crypto";
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { expect, onTestFinished } from "vitest";
import { socketClient } from "./support/clients";
import * as fixtures from "./support/fixtures";
import { bodies, test, type CommentsPage, type Headers, type RoomEvents } from "./support/fixtures";
import type { Server } from "./support/server";

const addComment = gql(fixtures.addComment);
const commentsPage = gql(fixtures.commentsPage);
const roomEvents = gql(fixtures.roomEvents);

function apollo(server: Server, headers: Headers, http: ApolloLink = new HttpLink({ uri: server.url, headers })) {
  const socket = new GraphQLWsLink(socketClient(server, headers));
  const client = new ApolloClient({
    link: ApolloLink.split(({ operationType }) => operationType === "subscription", socket, http),
    cache: new InMemoryCache({
      possibleTypes: { Event: ["CommentAdded", "MessageUpdated"] },
      typePolicies: { Room: { fields: { comments: relayStylePagination(["order"]) } } },
    }),
  });
  onTestFinished(() => client.stop());
  return client;
}

function cachedBodies(client: ApolloClient, roomId: string) {
  const page = client.readQuery<CommentsPage>({ query: commentsPage, variables: { roomId } });
  return page?.room.comments.edges.map((edge) => edge.node.body);
}

test("fetchMore joins the pages in the cache", async ({ server, room }) => {
  await room.say(...bodies);
  const client = apollo(server, room.headers);
  const query = client.watchQuery<CommentsPage>({ query: commentsPage, variables: { roomId: room.id } });
  let { data } = await query.refetch();
  while (data?.room.comments.pageInfo.hasNextPage) {
    ({ data } = await query.fetchMore({ variables: { after: data.room.comments.pageInfo.endCursor } }));
  }
  expect(cachedBodies(client, room.id)).toEqual(bodies);
});

test("an edit changes the cached comment through its id", async ({ server, room }) => {
  const client = apollo(server, room.headers);
  const { data } = await client.mutate<{ addComment: { comment: { id: string } } }>({
    mutation: addComment,
    variables: { roomId: room.id, body: "frist" },
  });
  await client.query({ query: commentsPage, variables: { roomId: room.id } });
  expect(cachedBodies(client, room.id)).toEqual(["frist"]);

  await client.mutate({
    mutation: gql(`mutation ($id: ID!) { editMessage(input: { id: $id, body: "first" }) { message { id body } } }`),
    variables: { id: data?.addComment.comment.id },
  });
  expect(cachedBodies(client, room.id)).toEqual(["first"]);
});

test("subscribes", async ({ server, room }) => {
  const seen: unknown[] = [];
  const subscription = apollo(server, room.headers)
    .subscribe<RoomEvents>({ query: roomEvents, variables: { roomId: room.id, after: room.eventCursor } })
    .subscribe(({ data, error }) => seen.push(error ?? data?.roomEvents.edge.node.body));
  await room.say(...bodies);
  await expect.poll(() => seen).toEqual(bodies);
  subscription.unsubscribe();
});

test("reads the code of a refused token", async ({ server, room }) => {
  const client = apollo(server, { Authorization: "Bearer garbled" });
  await expect(client.query({ query: commentsPage, variables: { roomId: room.id } })).rejects.toMatchObject({
    errors: [{ extensions: { code: "UNAUTHENTICATED" } }],
  });
});

test("sends a persisted query's text only once", async ({ server, room }) => {
  const methods: unknown[] = [];
  const http = new HttpLink({
    uri: server.url,
    fetch(url, init) {
      methods.push(init?.method);
      return fetch(url, init);
    },
  });
  const persisted = new PersistedQueryLink({
    sha256: (query) => createHash("sha256").update(query).digest("hex"),
    useGETForHashedQueries: true,
  });
  const client = apollo(server, room.headers, persisted.concat(http));
  // The server remembers every document, so this one must differ from those of the other tests.
  const query = gql(fixtures.commentsPage.replace(/query \w*/, "query Persisted"));
  for (const body of ["one", "two"]) {
    await room.say(body);
    await client.query({ query, variables: { roomId: room.id }, fetchPolicy: "network-only" });
  }
  expect(cachedBodies(client, room.id)).toEqual(["one", "two"]);
  expect(methods).toEqual(["GET", "POST", "GET"]);
});
