import relay, { type GraphQLResponse, type MutationParameters, type MutationConfig } from "relay-runtime";
import { expect, onTestFinished } from "vitest";
import { socketClient } from "../support/clients";
import { bodies, test, type Room } from "../support/fixtures";
import type { Server } from "../support/server";
import addMutation, { type roomAddMutation } from "./__generated__/roomAddMutation.graphql";
import deleteMutation from "./__generated__/roomDeleteMutation.graphql";
import eventsSubscription from "./__generated__/roomEventsSubscription.graphql";
import pageQuery from "./__generated__/roomPageQuery.graphql";
import roomQuery from "./__generated__/roomQuery.graphql";
import commentsFragment, { type room_comments$data } from "./__generated__/room_comments.graphql";

function network(server: Server, { headers }: Room) {
  const socket = socketClient(server, headers);
  return relay.Network.create(
    async ({ text }, variables) => {
      const response = await fetch(server.url, {
        method: "POST",
        headers: { ...headers, "Content-Type": "application/json" },
        body: JSON.stringify({ query: text, variables }),
      });
      return response.json();
    },
    ({ text }, variables) =>
      relay.Observable.create<GraphQLResponse>((sink) =>
        socket.subscribe(
          { query: text ?? "", variables },
          { ...sink, next: (result) => sink.next(result as GraphQLResponse) },
        ),
      ),
  );
}

/** Loads a room's first page into a new store, as a screen would. */
async function open(server: Server, room: Room) {
  const environment = new relay.Environment({ network: network(server, room) });
  const operation = relay.createOperationDescriptor(roomQuery, { id: room.id });
  environment.retain(operation);
  await environment.execute({ operation }).toPromise();

  const selector = relay.createReaderSelector(commentsFragment, room.id, {}, operation.request);
  const comments = () => (environment.lookup(selector).data as room_comments$data).comments;
  return {
    environment,
    comments,
    shown: () => comments().edges.map((edge) => edge.node.body),
    connections: [relay.ConnectionHandler.getConnectionID(room.id, "room_comments")],
    mutate: <T extends MutationParameters>(config: MutationConfig<T>) =>
      new Promise<T["response"]>((onCompleted, onError) =>
        relay.commitMutation(environment, { ...config, onCompleted, onError }),
      ),
  };
}

test("pages a connection by refetching its node", async ({ server, room }) => {
  await room.say(...bodies);
  const { environment, comments, shown } = await open(server, room);
  expect(shown()).toEqual(bodies.slice(0, 2));

  while (comments().pageInfo.hasNextPage) {
    await relay.fetchQuery(environment, pageQuery, { id: room.id, after: comments().pageInfo.endCursor }).toPromise();
  }
  expect(shown()).toEqual(bodies);
});

test("a mutation appends its edge", async ({ server, room }) => {
  await room.say("theirs");
  const { mutate, connections, shown } = await open(server, room);
  await mutate({ mutation: addMutation, variables: { input: { roomId: room.id, body: "mine" }, connections } });
  expect(shown()).toEqual(["theirs", "mine"]);
});

test("events add and remove edges, and one's own comment shows once", async ({ server, room }) => {
  const { environment, mutate, connections, shown } = await open(server, room);
  const { dispose } = relay.requestSubscription(environment, {
    subscription: eventsSubscription,
    variables: { id: room.id, after: room.eventCursor, connections },
  });
  onTestFinished(dispose);

  const { addComment } = await mutate<roomAddMutation>({
    mutation: addMutation,
    variables: { input: { roomId: room.id, body: "mine" }, connections },
  });
  await room.say("theirs");
  await expect.poll(shown).toEqual(["mine", "theirs"]);

  await mutate({ mutation: deleteMutation, variables: { id: addComment.edge?.node.id } });
  await expect.poll(shown).toEqual(["theirs"]);
});
