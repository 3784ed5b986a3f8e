import { bodies, button, choose, edit, expect, link, message, numbered, remove, send, test } from "../support/fixtures";
import { admin, token } from "../support/server";

const bell = (page, unread) => button(page, `Reminders: ${unread} unread`);
const notifications = (page) => page.getByRole("list", { name: "Notifications" }).getByRole("link");

test("the bell and the inbox stay in step across two tabs @nodes", async ({ server, open }) => {
  const [ann, bot] = [token("Ann"), token("Bot")];
  const [one, two] = [await open(ann, "/inbox"), await open(ann, "/inbox")];
  await expect(two.getByText("Nothing here yet.")).toBeVisible();

  const postId = await server.write(ann, "createPost", "post", { body: "Mine" });
  await server.write(bot, "addReply", "reply", { postId, body: "Nice post" });
  const doomed = await server.write(bot, "addReply", "reply", { postId, body: "Oops" });
  await server.write(bot, "createPost", "post", { body: "Hi @Ann", mentionIds: [await server.userId(ann)] });
  await bell(one, 3).click();
  await expect(one.locator(".menu a")).toHaveText([/Messages 0/, /Replies 0/, /Mentions 1/, /Comments 2/, /Notices 0/]);
  await expect(notifications(two)).toHaveText([/mentioned you.*Hi @Ann/, /Oops/, /commented on your post.*Nice post/]);

  await server.write(bot, "deleteMessage", "message", { id: doomed });
  await expect(notifications(two)).toHaveText([/Hi @Ann/, /Nice post/]);

  await one.getByRole("link", { name: "Comments 1" }).click();
  await expect(notifications(one)).toHaveText([/Nice post/]);
  await notifications(one).click();
  await expect(one.locator("article[aria-current=true]")).toContainText("Nice post");
  await expect(bell(two, 1)).toBeVisible();
  await expect(two.getByRole("img", { name: "Unread" })).toHaveCount(1);

  await button(two, "Mark all read").click();
  await expect(bell(one, 0)).toBeVisible();
  await expect(two.getByRole("img", { name: "Unread" })).toHaveCount(0);
});

test("direct messages arrive, and reading them in one tab clears the other @nodes", async ({ server, open }) => {
  const ann = token("Ann");
  const list = await open(ann, "/chats");
  await expect(list.getByText("No messages yet.")).toBeVisible();
  const tom = await open("Tom", `/chats/${await server.userId(ann)}`);

  await send(tom, "Message Ann", "Lunch?");
  await expect(bodies(tom)).toHaveText(["Lunch?"]);
  await expect(list.getByRole("link", { name: /Tom Lunch\? .* 1 unread/ })).toBeVisible();
  await expect(bell(list, 1)).toBeVisible();

  const chat = await open(ann, `/chats/${await server.userId(token("Tom"))}`);
  await expect(bell(list, 0)).toBeVisible();
  await expect(list.getByRole("img", { name: "1 unread" })).toHaveCount(0);

  await send(chat, "Message Tom", "At noon");
  await edit(message(chat, "At noon"), "At one");
  await expect(bodies(tom)).toHaveText(["Lunch?", "At one"]);
  await expect(list.getByRole("link", { name: "At one" })).toBeVisible();
  await remove(message(chat, "At one"));
  await expect(bodies(tom)).toHaveText(["Lunch?"]);
  await expect(list.getByRole("link", { name: "Lunch?" })).toBeVisible();

  // An edit keeps its text when its message is deleted elsewhere.
  const id = await message(tom, "Lunch?").getAttribute("data-id");
  const editor = tom.getByRole("textbox", { name: "Edit" });
  await choose(message(tom, "Lunch?"), "Edit");
  await editor.fill("Half an edit");
  await server.mutate(token("Tom"), "deleteMessage", { id });
  await send(chat, "Message Tom", "Later");
  await expect(bodies(tom)).toHaveText(["Later"]);
  await expect(editor).toHaveValue("Half an edit");
  await button(tom, "Cancel").click();
  await expect(tom.getByRole("article")).toHaveCount(1);
});

test("a reminder opens at its message, however old, also after spam has come and gone", async ({ server, open }) => {
  const [bot, spammer] = [token("Bot"), token("Spammer")];
  const [toUserId, roomId] = [await server.userId(token("Tom")), await server.createRoom()];
  await server.writeAll(
    bot,
    "sendDirectMessage",
    "message",
    [...numbered(1, 40), "Old news", ...numbered(41, 70)].map((body) => ({ toUserId, body })),
  );
  await server.mutate(bot, "addComment", { roomId, body: "Look @Tom", mentionIds: [toUserId] });
  await server.say(roomId, ...numbered(1, 120));
  await server.writeAll(
    spammer,
    "addComment",
    "comment",
    Array(25).fill({ roomId, body: "Spam", mentionIds: [toUserId] }),
  );

  const tom = await open("Tom", "/inbox");
  await expect(notifications(tom)).toHaveText(Array(20).fill(/Spam/));
  await server.mutate(admin, "banUser", { userId: await server.userId(spammer), deleteMessages: true });
  await link(tom, "Look @Tom").click();
  await expect(message(tom, "Look @Tom")).toBeInViewport();

  await tom.goBack();
  await button(tom, "Show more").click();
  await expect(notifications(tom)).toHaveCount(40);
  await link(tom, "Old news").click();
  await expect(message(tom, "Old news")).toBeInViewport();
  await expect(bell(tom, 30)).toBeVisible();
});

test("a chat with an erased user opens, and takes no more messages", async ({ server, open }) => {
  const userId = await server.userId(token("Ann"));
  await server.mutate(token("Tom"), "sendDirectMessage", { toUserId: userId, body: "Goodbye" });
  await server.mutate(admin, "eraseUser", { userId });
  const tom = await open("Tom", "/chats");
  await link(tom, "Goodbye").click();
  await expect(tom.getByText("takes no more messages")).toBeVisible();
  await expect(bodies(tom)).toHaveText(["Goodbye"]);
});

test("likes gather in one notice, which leads to the message and is read in every tab @nodes", async ({
  server,
  open,
}) => {
  const ann = token("Ann");
  const messageId = await server.createPost(ann, "My photo");
  const [one, two] = [await open(ann, "/inbox/notices"), await open(ann, "/inbox/notices")];
  const notices = (page) => page.getByRole("list", { name: "Notices" }).getByRole("link");
  await server.mutate(token("Kay"), "setLiked", { messageId, liked: true });
  await expect(notices(one)).toHaveText([/^Kay liked thisMy photo/]);
  for (const name of ["Bo", "Tom"]) await server.mutate(token(name), "setLiked", { messageId, liked: true });
  await expect(notices(one)).toHaveText([/^Tom and 2 others liked this/]);
  await server.mutate(admin, "sendNotice", { toUserIds: [await server.userId(ann)], topic: "gift" });
  await expect(notices(two)).toHaveText([/^A notice: gift/, /Tom and 2 others/]);
  await expect(bell(two, 2)).toBeVisible();

  await notices(one).last().click();
  await expect(bodies(one)).toHaveText(["My photo"]);
  await expect(two.getByRole("img", { name: "Unread" })).toHaveCount(1);
  await button(two, "Mark all read").click();
  await expect(bell(one, 0)).toBeVisible();
});

test("a reaction to my direct message leads to it, in the chat with the other", async ({ server, open }) => {
  const toUserId = await server.userId(token("Ann"));
  const messageId = await server.write(token("Tom"), "sendDirectMessage", "message", { toUserId, body: "Lunch?" });
  await server.mutate(token("Ann"), "setReaction", { messageId, emoji: "👍", reacted: true });
  const tom = await open("Tom", "/inbox/notices");
  await link(tom, "Ann reacted to this").click();
  await expect(tom.getByRole("heading", { name: "Ann" })).toBeVisible();
  await expect(bodies(tom)).toHaveText(["Lunch?"]);
});
