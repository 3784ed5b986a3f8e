import { bodies, button, choose, edit, expect, message, remove, send, test } from "./fixtures";
import { token } from "./server";

const bell = (page, unread) => button(page, `Reminders: ${unread} unread`);
const notifications = (page) => page.getByRole("list", { name: "Notifications" }).getByRole("link");
const idOf = async (server, jwt) => (await server.ask(jwt, "{ viewer { user { id } } }")).viewer.user.id;

test("the bell and the inbox stay in step across two tabs", async ({ server, open }) => {
  const [ann, bot] = [token("Ann"), token("Bot")];
  const [one, two] = [await open(ann, "/inbox"), await open(ann, "/inbox")];
  await expect(two.getByText("Nothing here yet.")).toBeVisible();

  const postId = await server.write(ann, "createPost", "post", { body: "Mine" });
  await server.write(bot, "addReply", "reply", { postId, body: "Nice post" });
  const doomed = await server.write(bot, "addReply", "reply", { postId, body: "Oops" });
  await server.write(bot, "createPost", "post", { body: "Hi @Ann", mentionIds: [await idOf(server, ann)] });
  await bell(one, 3).click();
  await expect(one.locator(".menu a")).toHaveText([/Messages 0/, /Replies 0/, /Mentions 1/, /Comments 2/]);
  await expect(notifications(two)).toHaveText([/mentioned you.*Hi @Ann/, /Oops/, /commented on your post.*Nice post/]);

  await server.write(bot, "deleteMessage", "message", { id: doomed });
  await expect(notifications(two)).toHaveText([/Hi @Ann/, /Nice post/]);

  await one.getByRole("link", { name: "Comments 1" }).click();
  await expect(notifications(one)).toHaveText([/Nice post/]);
  await notifications(one).click();
  await expect(one.getByRole("region", { name: "Linked reply" })).toContainText("Nice post");
  await expect(bell(two, 1)).toBeVisible();
  await expect(two.getByRole("img", { name: "Unread" })).toHaveCount(1);

  await button(two, "Mark all read").click();
  await expect(bell(one, 0)).toBeVisible();
  await expect(two.getByRole("img", { name: "Unread" })).toHaveCount(0);
});

test("direct messages arrive, and reading them in one tab clears the other", async ({ server, open }) => {
  const ann = token("Ann");
  const list = await open(ann, "/chats");
  await expect(list.getByText("No messages yet.")).toBeVisible();
  const tom = await open("Tom", `/chats/${await idOf(server, ann)}`);

  await send(tom, "Message Ann", "Lunch?");
  await expect(bodies(tom)).toHaveText(["Lunch?"]);
  await expect(list.getByRole("link", { name: /Tom Lunch\? .* 1 unread/ })).toBeVisible();
  await expect(bell(list, 1)).toBeVisible();

  const chat = await open(ann, `/chats/${await idOf(server, await server.sampleToken("Tom"))}`);
  await expect(bell(list, 0)).toBeVisible();
  await expect(list.getByRole("img", { name: "1 unread" })).toHaveCount(0);

  await send(chat, "Message Tom", "At noon");
  await edit(message(chat, "At noon"), "At one");
  await expect(bodies(tom)).toHaveText(["Lunch?", "At one"]);
  await expect(list.getByRole("link", { name: "At one" })).toBeVisible();
  await remove(message(chat, "At one"));
  await expect(bodies(tom)).toHaveText(["Lunch?"]);
  await expect(list.getByRole("link", { name: "Lunch?" })).toBeVisible();
});

test("an admin sees who is online, and decides what is reported", async ({ open }) => {
  const lily = await open("Lily", "/admin");
  const ann = await open(token("Ann"), "/admin");
  await expect(ann.getByText("This page is for moderators and admins.")).toBeVisible();
  await ann.getByRole("link", { name: "Feed" }).click();
  await choose(message(ann, "north ridge"), "Report");
  await send(ann, "What is wrong with it?", "Boasting");

  await expect(lily.getByRole("region", { name: "Online" })).toContainText("Ann");
  await expect(message(lily, "north ridge")).toContainText("1 report Boasting");
  await button(message(lily, "north ridge"), "Keep").click();
  await expect(message(lily, "north ridge")).toHaveCount(0);
  await button(message(lily, "Cheap watches"), "Delete").click();
  await expect(lily.getByText("Nothing to review.")).toBeVisible();
});
