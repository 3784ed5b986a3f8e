import { bodies, button, choose, expect, link, message, numbered, poll, send, test } from "../support/fixtures";
import { admin, token } from "../support/server";

const item = (page, text) => page.locator(".review").filter({ has: message(page, text) });
const undoMs = 5000;

/** The time to undo passes only when the test says so. */
const withClock = (page) => page.clock.install();

async function heldComments(server, count, host = token("Ann")) {
  const roomId = await server.createRoom(host);
  await server.say(roomId, "Said before");
  await server.updatePlace(roomId, { requiresApproval: true });
  await server.say(roomId, ...numbered(1, count));
  return roomId;
}

async function published(server, roomId) {
  const { room } = await server.ask(
    admin,
    `{ room(id: "${roomId}") { comments(order: OLDEST_FIRST) { nodes { body } } } }`,
  );
  return room.comments.nodes.slice(1).map(({ body }) => body);
}

test("a double click makes one decision, which can be undone, and is sent even if the page closes", async ({
  server,
  open,
}) => {
  const roomId = await heldComments(server, 4);
  const page = await open(admin, "/console", withClock);
  await expect(bodies(page)).toHaveText(numbered(1, 4));
  await page.clock.pauseAt(Date.now() + 60_000);

  await button(item(page, "comment 1"), "Approve").dblclick();
  await button(item(page, "comment 2"), "Delete").dblclick();
  await button(item(page, "comment 3"), "Delete").click();
  await button(item(page, "comment 3"), "Undo").dblclick();
  await expect(page.locator(".decided [role=status]")).toHaveText(["Approved", "Deleted"]);
  expect(await published(server, roomId)).toEqual([]);

  await page.clock.runFor(undoMs);
  await expect(bodies(page)).toHaveText(numbered(3, 4));
  await button(item(page, "comment 4"), "Approve").click();
  await page.goto("about:blank");
  await expect.poll(() => published(server, roomId)).toEqual(["comment 1", "comment 4"]);
});

test("the queue is worked by keyboard, and its keys never fall on an item that I have not chosen", async ({
  server,
  open,
}) => {
  const roomId = await heldComments(server, 6);
  const page = await open(admin, "/console", withClock);
  await expect(bodies(page)).toHaveCount(6);
  await page.clock.pauseAt(Date.now() + 60_000);

  await page.keyboard.type("adujd");
  await page.keyboard.down("a");
  await page.keyboard.down("a");
  await page.keyboard.up("a");
  await page.clock.runFor(undoMs);
  await expect(bodies(page)).toHaveText(["comment 2", "comment 5", "comment 6"]);
  expect(await published(server, roomId)).toEqual(["comment 1", "comment 4"]);

  const { reviewQueue } = await server.ask(admin, "{ reviewQueue { nodes { message { id } } } }");
  await server.mutate(admin, "deleteMessage", { id: reviewQueue.nodes[1].message.id });
  await expect(bodies(page)).toHaveText(["comment 2", "comment 6"]);
  await page.keyboard.type("d");
  await expect(page.locator(".decided")).toHaveCount(0);

  await page.keyboard.type("jba bad deal\n");
  await link(page, "Places").click();
  await link(page, "Test room").click();
  await link(page, "Bans").click();
  await expect(page.getByRole("listitem")).toHaveText([/Bot.*a bad deal/]);
  expect(await published(server, roomId)).toEqual(["comment 1", "comment 4"]);
});

test("a report reaches the queue with its context, and a ban from the site is listed and lifted @nodes", async ({
  server,
  open,
}) => {
  const postId = await server.createPost(token("Kay"), "About hills");
  const replyToId = await server.reply({ postId, body: "How high?" }, token("Kay"));
  await server.reply({ postId, replyToId, body: "Cheap watches" });
  const [ann, root] = [await open("Ann", `/posts/${postId}`), await open(admin, "/console")];
  await expect(root.getByText("Nothing to review.")).toBeVisible();
  await choose(message(ann, "Cheap watches"), "Report");
  await send(ann, "What is wrong with it?", "An advert");
  await expect(ann.getByText("Reported.")).toBeVisible();
  await expect(item(root, "Cheap watches")).toContainText(/About hills.*Kay How high\?.*1 report An advert/);

  await button(root, "Ban").click();
  await root.getByLabel("Where").selectOption("The whole site");
  await root.getByLabel("Delete everything").check();
  await button(root.getByRole("dialog"), "Ban").click();
  await expect(root.getByText("Nothing to review.")).toBeVisible();
  await expect(bodies(ann)).toHaveText(["About hills", "How high?"]);
  await link(root, "Bans").click();
  await button(root, "Lift").click();
  await expect(root.getByText("Nobody is banned here.")).toBeVisible();
});

test("an edit after a report shows both texts, and one during the time to undo is not approved unseen", async ({
  server,
  open,
}) => {
  const toUserId = await server.userId(token("Tom"));
  const id = await server.write(token("Bot"), "sendDirectMessage", "message", { toUserId, body: "Rude" });
  const tom = await open("Tom", `/chats/${await server.userId(token("Bot"))}`);
  await choose(message(tom, "Rude"), "Report");
  await send(tom, "What is wrong with it?", "Unkind");
  await expect(tom.getByText("Reported.")).toBeVisible();
  await server.mutate(token("Bot"), "editMessage", { id, body: "Polite" });

  const root = await open(admin, "/console", withClock);
  await expect(item(root, "Polite")).toContainText(/A direct message.*it said: Rude/);
  await root.clock.pauseAt(Date.now() + 60_000);
  await button(root, "Keep").click();
  await server.mutate(token("Bot"), "editMessage", { id, body: "Rude again" });
  await root.clock.runFor(undoMs);
  await expect(root.getByText("It was edited meanwhile.")).toBeVisible();
  await expect(button(item(root, "Rude again"), "Keep")).toBeVisible();
});

test("an admin sees everyone who is online @nodes", async ({ server, open }) => {
  const ann = await open("Ann");
  await expect(button(ann, "Ann: switch user")).toBeVisible();
  await Promise.all(numbered(1, 58).map((name) => server.userId(token(name))));
  const root = await open(admin, "/console/online");
  await expect(async () => {
    await poll(root);
    await expect(root.getByRole("heading")).toHaveText("Online 60", { timeout: 500 });
  }).toPass();
  await button(root, "Show more").click();
  await expect(root.getByRole("listitem")).toHaveCount(60);
  await expect(button(root, "Ban Ann")).toBeVisible();
});

test("blocked words are added and removed without undoing another moderator's", async ({ server, open }) => {
  const page = await open(token("Mo", { role: "moderator" }), "/console/rules");
  await page.getByLabel("one on each line").fill("free money\n\n 笨蛋 ");
  await server.mutate(admin, "setBlockedWords", { words: ["theirs"] });
  await button(page, "Add").click();
  await button(page, "Remove free money").click();
  await expect(page.getByRole("listitem")).toHaveText(["theirs", "笨蛋"]);

  await page.getByLabel("one on each line").fill("x".repeat(101));
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("up to 100 characters");
  await expect(page.getByLabel("one on each line")).toHaveValue("x".repeat(101));
});

test("a host sees only their own room, in the console and in the room", async ({ server, open }) => {
  const [own, other] = [await heldComments(server, 1, token("Kay")), await server.createRoom(token("Ann"), "Not hers")];
  const kay = await open("Kay", "/console", withClock);
  await expect(kay.locator("main").getByRole("listitem")).toHaveText([/Test room/]);
  await link(kay, "Test room").click();
  await kay.getByText("In the room “Test room”").click();
  await expect(kay.getByRole("blockquote")).toHaveText("Bot Said before");
  for (const [path, refusal] of [
    [`?place=${other}`, "You do not moderate"],
    ["/rules", "Test room"],
    ["/online", "Your role"],
  ]) {
    await kay.goto(`${server.url}/console${path}`);
    await expect(kay.getByText(refusal)).toBeVisible();
  }

  await kay.goto(`${server.url}/demo/rooms/${own}`);
  await button(kay, "Moderate").click();
  await button(kay, "Review queue").click();
  await button(kay, "Approve").click();
  await button(kay, "Close").click();
  await kay.clock.runFor(undoMs);
  await expect(bodies(kay)).toHaveText(["Said before", "comment 1"]);
});

test.describe("in production", () => {
  test.use({ flags: ["--no-dev-pages"] });

  test("the console alone is served, and takes a link from `parley token`", async ({ page, server }) => {
    for (const path of ["/", "/demo", "/demo/rooms", "/demo/users"])
      expect((await fetch(server.url + path)).status, path).toBe(404);
    await page.goto(`${server.url}/console`);
    await expect(page.getByText("Sign in to see this page")).toBeVisible();

    await expect(server.run("token", "--user=mo", "--link=example.com")).rejects.toThrow();
    await page.goto(await server.run("token", "--user=mo", "--name=Mo", "--role=moderator", `--link=${server.url}`));
    await expect(page.getByText("Nothing to review.")).toBeVisible();
    await expect(page).toHaveURL(`${server.url}/console`);
    await button(page, "Mo: switch user").click();
    await button(page, "Sign out").click();
    await expect(page.getByText("Sign in to see this page")).toBeVisible();
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("eyJ");
  });
});
