import {
  bodies,
  button,
  changeSettings,
  choose,
  edit,
  expect,
  message,
  numbered,
  remove,
  send,
  test,
} from "./fixtures";
import { token } from "./server";

const createPost = (server, jwt = token("Ann")) => server.write(jwt, "createPost", "post", { body: "A post" });
const addReply = (server, input) => server.write(token("Bot"), "addReply", "reply", input);

test("the demo opens as Lily, shows her conversation, and switches user", async ({ page, server }) => {
  await page.goto(`${server.url}/demo`);
  await message(page, "今天很开心").getByRole("link", { name: "3 replies" }).click();
  await button(page, "View conversation (3)").click();
  await button(page, "对话记录").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    "【2015-08-15 20:26:30】 Lily: 今天很开心",
    "【2015-08-15 20:28:40】 Tom 回复 Lily :是吗",
    "【2015-08-15 20:30:27】 Kay 回复 Tom :她肯定很开心啦，因为……",
    "【2015-08-15 20:38:40】 Lily 回复 Kay :恩，今天去玩了",
  ]);
  await page.keyboard.press("Escape");
  await expect(button(page, "View conversation (3)")).toBeFocused();

  await button(page, "Lily: switch user").click();
  await button(page, /^Tom/).click();
  await button(page, "Tom: switch user").click();
  await button(page, "Browse as a guest").click();
  await expect(page.getByText("You are a guest")).toBeVisible();
  await expect(message(page, "是吗")).toBeVisible();
});

test("two users post, reply, mention, like, edit and delete", async ({ open }) => {
  const tom = await open("Tom");
  await send(tom, "Write a post", "Who is up for a walk?");
  await message(tom, "Who is up for a walk?").getByRole("link", { name: "0 replies" }).click();
  await expect(tom.getByText("No replies yet.")).toBeVisible();
  const kay = await open("Kay", tom.url().split("/demo")[1]);

  await kay.getByLabel("Write a reply").pressSequentially("Me and @li");
  await kay.keyboard.press("Enter");
  await expect(kay.getByLabel("Write a reply")).toHaveValue("Me and @Lily ");
  await kay.keyboard.press("Enter");
  await expect(message(tom, "Me and").locator("mark")).toHaveText("@Lily");

  await button(message(tom, "Me and"), /^Like/).click();
  await expect(button(message(tom, "Me and"), "Like 1")).toHaveAttribute("aria-pressed", "true");
  await button(message(tom, "Me and"), "Reply").click();
  await send(tom, "Reply to Kay", "See you at six");
  await expect(message(kay, "See you at six")).toContainText("to Kay");
  await expect(kay.getByRole("link", { name: "2 replies" })).toBeVisible();

  await edit(message(tom, "See you at six"), "See you at seven");
  await expect(message(kay, "See you at seven")).toContainText("edited");

  await remove(message(kay, "Me and"));
  await expect(bodies(tom)).toHaveText(["Who is up for a walk?", "This message was deleted.", "See you at seven"]);
  await expect(tom.getByRole("link", { name: "1 reply" })).toBeVisible();
  await remove(message(tom, "See you at seven"));
  await expect(kay.getByText("No replies yet.")).toBeVisible();
});

test("conversations page by time or by likes", async ({ server, open }) => {
  const postId = await createPost(server);
  const ids = [];
  for (const body of numbered(1, 12)) ids.push(await addReply(server, { postId, body }));
  await server.write(token("Ann"), "setLiked", "message", { messageId: ids[1], liked: true });

  const tom = await open("Tom", `/posts/${postId}`);
  await expect(bodies(tom)).toHaveText(["A post", ...numbered(3, 12).reverse()]);
  await addReply(server, { postId, body: "comment 13" });
  await button(tom, "Show more").click();
  await expect(bodies(tom)).toHaveText(["A post", ...numbered(1, 13).reverse()]);
  await button(tom, "Most liked").click();
  await expect(bodies(tom).nth(1)).toHaveText("comment 2");
});

test("a preview shows two replies, and the dialog all of them as they arrive", async ({ server, open }) => {
  const postId = await createPost(server);
  const replyToId = await addReply(server, { postId, body: "comment 1" });
  for (const body of numbered(2, 35)) await addReply(server, { postId, replyToId, body });
  const [tom, kay] = [await open("Tom", `/posts/${postId}`), await open("Kay", `/posts/${postId}`)];

  await button(tom, "View conversation (35)").click();
  const dialog = tom.getByRole("dialog");
  await button(dialog, "Show earlier").click();
  await expect(bodies(dialog)).toHaveText(numbered(1, 35));

  await button(message(kay, "comment 35"), "Reply").click();
  await send(kay, "Reply to Bot", "comment 36");
  await expect(bodies(dialog)).toHaveText(numbered(1, 36));
  await expect(bodies(kay)).toHaveText(["A post", "comment 1", "comment 35", "comment 36"]);

  await remove(message(kay, "comment 36"));
  await expect(bodies(dialog)).toHaveText(numbered(1, 35));
  await expect(bodies(kay)).toHaveText(["A post", "comment 1", "comment 34", "comment 35"]);
});

test("a link leads to one reply, below those that it answers", async ({ server, open }) => {
  const postId = await createPost(server);
  let replyToId;
  for (const body of numbered(1, 6)) replyToId = await addReply(server, { postId, replyToId, body });
  const tom = await open("Tom", `/posts/${postId}`);
  await choose(message(tom, "comment 5"), "Link to this reply");
  await expect(tom.getByRole("region", { name: "Linked reply" })).toBeVisible();

  const kay = await open("Kay", tom.url().split("/demo")[1]);
  await expect(bodies(kay.getByRole("region", { name: "Linked reply" }))).toHaveText(numbered(2, 5));
  await expect(kay.locator(":focus")).toContainText("comment 5");
});

test("a post's author pins a reply and closes the post", async ({ server, open }) => {
  const postId = await createPost(server, await server.sampleToken("Tom"));
  await addReply(server, { postId, body: "The answer" });
  const [tom, kay] = [await open("Tom", `/posts/${postId}`), await open("Kay", `/posts/${postId}`)];

  await choose(message(tom, "The answer"), "Pin");
  await expect(kay.getByRole("region", { name: "Pinned reply" })).toContainText("The answer");
  await changeSettings(tom, (dialog) => dialog.getByLabel("Lock").check());
  await expect(kay.getByText("Replies are closed.")).toBeVisible();
});

test("a draft outlives a lost answer, and sending it again writes once", async ({ server, open }) => {
  const postId = await createPost(server);
  const tom = await open("Tom", `/posts/${postId}`);
  await expect(tom.getByText("No replies yet.")).toBeVisible();
  await tom.route("**/graphql", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await send(tom, "Write a reply", "Only once");
  await expect(tom.getByRole("alert")).toContainText("cannot be reached");

  await tom.unroute("**/graphql");
  await button(tom, "Send").click();
  await expect(tom.getByLabel("Write a reply")).toBeEmpty();
  await tom.reload();
  await expect(bodies(tom)).toHaveText(["A post", "Only once"]);
});
