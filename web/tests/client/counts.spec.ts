import { LiveChat, LiveConversation, LiveRoom, LiveThread } from "../../client/src";
import { expect, numbered, test } from "../support/fixtures";
import { admin, token } from "../support/server";
import { Network } from "./network";

test("likes and reactions that came while the connection was lost show in every kind of list", async ({ server }) => {
  const me = token("Away");
  const [postId, roomId] = [await server.createPost(), await server.createRoom()];
  const replyId = await server.reply({ postId, body: "root" });
  const comments = await server.say(roomId, ...numbered(1, 100));
  const toUserId = await server.userId(me);
  const directId = await server.write(admin, "sendDirectMessage", "message", { toUserId, body: "hi" });
  const network = new Network(1);
  let online = Promise.resolve();
  const client = network.connect(server, me, { url: () => online.then(() => `${server.url}/graphql`) });
  const lists = [
    new LiveThread(client, { id: postId }),
    new LiveConversation(client, { replyId }),
    new LiveRoom(client, { id: roomId, pageSize: 100 }),
    new LiveChat(client, { userId: await server.userId(admin) }),
  ];
  const [thread, conversation, room, chat] = lists;
  const stops = lists.map((list) => list.subscribe(() => undefined));
  await expect.poll(() => lists.map(({ state }) => state.status)).toEqual(lists.map(() => "ready"));
  await server.mutate(admin, "editMessage", { id: directId, body: "an event" });
  await expect.poll(() => chat.state.items[0].body).toBe("an event");

  let comeBack;
  online = new Promise((resolve) => (comeBack = resolve));
  network.dropSockets();
  await expect.poll(() => client.status.state).toBe("reconnecting");
  for (const messageId of [postId, replyId]) await server.mutate(admin, "setLiked", { messageId, liked: true });
  for (const messageId of [comments[0], comments[99], directId])
    await server.mutate(admin, "setReaction", { messageId, emoji: "👍", reacted: true });
  await new Promise((resolve) => setTimeout(resolve, 500)); // The server has announced them by then, to nobody.
  comeBack();

  const liked = () => [thread.state.owner, thread.state.items[0].root, conversation.state.items[0]];
  const reacted = () => [room.state.items[0], room.state.items[99], chat.state.items[0]];
  await expect.poll(() => liked().map(({ likeCount }) => likeCount)).toEqual([1, 1, 1]);
  await expect.poll(() => reacted().map(({ reactions }) => reactions[0]?.count)).toEqual([1, 1, 1]);
  stops.forEach((stop) => stop());
  network.close();
});
