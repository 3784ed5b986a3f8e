// Nothing that someone has typed is lost, merged with another message, or sent twice.
import { bodies, button, choose, edit, expect, link, message, poll, send, test, unsent } from "../support/fixtures";
import { admin, token } from "../support/server";

const field = (page) => page.locator("main textarea");

/** Types each text, and sends all but the last. */
async function type(page, ...texts) {
  for (const [i, text] of texts.entries()) {
    if (i > 0) await page.keyboard.press("Control+Enter");
    await page.keyboard.type(text);
  }
}

/** Tom opens each kind of page that has a message box. */
const places = {
  room: async (server) => `/rooms/${await server.createRoom()}`,
  chat: async (server) => `/chats/${await server.userId(token("Ann"))}`,
  post: async (server) => `/posts/${await server.createPost()}`,
  feed: async () => "/",
};

test("on a slow link, quick messages stay apart and in order, in every kind of place", async ({ server, open }) => {
  const tom = await open("Tom");
  for (const [name, create] of Object.entries(places)) {
    await tom.goto(`${server.url}/demo${await create(server)}`);
    await field(tom).click();
    // No answer comes until all three are typed.
    let release;
    const typed = new Promise((resolve) => (release = resolve));
    await tom.route("**/graphql", (route) => typed.then(() => route.continue()));
    await type(tom, "ok", "yes", "see you", "and th");
    await expect(unsent(tom).locator("p"), name).toHaveText(["ok", "yes", "see you"]);
    release();

    const inOrder = ["ok", "yes", "see you"];
    const mine = bodies(tom).filter({ hasNotText: "A post" });
    await expect(mine, name).toHaveText(["room", "chat"].includes(name) ? inOrder : inOrder.reverse());
    await expect(unsent(tom), name).toHaveCount(0);
    await expect(field(tom), name).toBeFocused();
    await tom.unrouteAll({ behavior: "wait" });
    await tom.reload();
    await expect(field(tom), name).toHaveValue("and th");
  }
});

test("an answer and an edit outlive others' answers, a lock, a reload and the deletion of what they answer", async ({
  server,
  open,
}) => {
  const postId = await server.createPost();
  const replyToId = await server.reply({ postId, body: "The root" });
  const theirs = await server.reply({ postId, replyToId, body: "Theirs" }, token("Kay"));
  await server.reply({ postId, replyToId, body: "Mine" }, token("Tom"));
  const tom = await open("Tom", `/posts/${postId}`);
  await button(message(tom, "Theirs"), "Reply").click();
  await tom.keyboard.type("Half an answer");
  await choose(message(tom, "Mine"), "Edit");
  await tom.getByRole("textbox", { name: "Edit" }).fill("Half an edit");

  await server.writeAll(token("Bot"), "addReply", "reply", Array(25).fill({ postId, replyToId, body: "More" }));
  await server.updatePlace(postId, { isLocked: true });
  await expect(tom.getByText("Comments are closed here.").first()).toBeVisible();
  await expect(message(tom, "Mine")).toHaveCount(0);
  await server.updatePlace(postId, { isLocked: false });
  await expect(tom.getByText("Comments are closed here.")).toHaveCount(0);
  await type(tom, ", now whole", "");
  await expect(tom.getByRole("textbox", { name: "Edit" })).toHaveCount(0);

  await tom.reload();
  await expect(tom.getByRole("textbox", { name: "Reply to Kay" })).toHaveValue("Half an answer");
  await server.mutate(admin, "deleteMessage", { id: theirs });
  await button(tom.locator(".conversation"), "Send").click();
  await expect(unsent(tom)).toContainText(["Half an answer" + "Not sent. That is no longer there."]);
  await button(unsent(tom), "Send as a new comment").click();
  await expect(message(tom, "Half an answer")).toBeVisible();
  await button(tom, /^View conversation/).click();
  await expect(message(tom, "Half an edit, now whole")).toBeVisible();
});

test("a message whose answers are lost is written once, also across a reload", async ({ server, open }) => {
  const postId = await server.createPost();
  const tom = await open("Tom", `/posts/${postId}`);
  await expect(tom.getByText("Be the first to comment.")).toBeVisible();
  await tom.route("**/graphql", async (route) => {
    if (!route.request().postData().includes("addReply")) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await tom.getByLabel("Write a comment").click();
  await type(tom, "Only once", "After it", "");
  await expect(bodies(tom)).toHaveText(["A post", "Only once"]);
  await expect(unsent(tom).locator("p")).toHaveText(["After it"]);

  await tom.unrouteAll({ behavior: "ignoreErrors" });
  await tom.reload();
  await expect(bodies(tom)).toHaveText(["A post", "After it", "Only once"]);
  await expect(unsent(tom)).toHaveCount(0);
});

test("where approval is on, I am told first, and my message waits in view until it is decided", async ({
  server,
  open,
}) => {
  const tom = await open("Tom");
  for (const name of ["room", "post"]) {
    const path = await places[name](server);
    const placeId = path.split("/")[2];
    await server.updatePlace(placeId, { requiresApproval: true });
    await tom.goto(`${server.url}/demo${path}`);
    await expect(tom.getByText("once a moderator approves it")).toBeVisible();
    await field(tom).click();
    await type(tom, "Good", "Bad", "");
    await expect(unsent(tom)).toHaveText([/^Good\s*Waiting for approval/, /^Bad\s*Waiting for approval/]);
    await tom.reload();
    await expect(unsent(tom)).toHaveCount(2);

    const { reviewQueue } = await server.ask(
      admin,
      `{ reviewQueue(placeId: "${placeId}") { nodes { message { id } } } }`,
    );
    const [good, bad] = reviewQueue.nodes.map(({ message }) => message.id);
    await server.mutate(admin, "approveMessage", { messageId: good });
    await server.mutate(admin, "deleteMessage", { id: bad });
    await expect(message(tom, "Good")).toBeVisible();
    await poll(tom);
    await expect(unsent(tom)).toHaveText([/^Bad\s*A moderator did not approve this\.Edit/]);
    await button(unsent(tom), "Discard").click();
    await expect(unsent(tom)).toHaveCount(0);
  }
});

for (const minutes of [-3, 3]) {
  test(`slow mode counts down by the server's clock when mine is ${minutes} minutes off, and follows a change`, async ({
    server,
    open,
  }) => {
    const roomId = await server.createRoom();
    await server.updatePlace(roomId, { slowModeSeconds: 300 });
    const skew = (ms) => ((now) => (Date.now = () => now() + ms))(Date.now);
    const tom = await open("Tom", `/rooms/${roomId}`, (page) => page.addInitScript(skew, minutes * 60_000));
    await send(tom, "Say something", "One");
    await expect(button(tom, /^Wait (2[89]\d|300)s$/)).toBeDisabled();

    await field(tom).fill("Two");
    await server.updatePlace(roomId, { slowModeSeconds: 1 });
    await button(tom, "Send").click();
    await expect(bodies(tom)).toHaveText(["One", "Two"]);
    await expect(field(tom)).toBeFocused();
  });
}

test("Chinese is typed through an input method, whose Enter neither sends nor picks a name @nodes", async ({
  server,
  open,
}) => {
  const roomId = await server.createRoom(token("小梅"));
  const [tom, mei] = [await open("Tom", `/rooms/${roomId}`), await open("小梅", `/rooms/${roomId}`)];
  const input = await tom.context().newCDPSession(tom);
  const enter = { type: "rawKeyDown", key: "Enter", code: "Enter", windowsVirtualKeyCode: 229 };

  async function compose(letters, characters, { asSafari = false } = {}) {
    for (let end = 1; end <= letters.length; end++) {
      await input.send("Input.imeSetComposition", {
        text: letters.slice(0, end),
        selectionStart: end,
        selectionEnd: end,
      });
    }
    // Others write meanwhile, which renders the page again.
    const [id] = await server.say(roomId, "Meanwhile");
    await tom.locator(`[data-id="${id}"]`).waitFor();
    // Safari ends the composition first, and reports the key afterwards.
    if (!asSafari) await input.send("Input.dispatchKeyEvent", enter);
    await input.send("Input.insertText", { text: characters });
    if (asSafari) await input.send("Input.dispatchKeyEvent", enter);
  }

  await field(tom).click();
  await compose("nihao", "你好");
  await compose("ma", "吗", { asSafari: true });
  await input.send("Input.insertText", { text: "＠" });
  await compose("xiao", "小", { asSafari: true });
  await expect(field(tom)).toHaveValue("你好吗＠小");
  await expect(tom.getByRole("option")).toHaveText(["小梅"]);
  await tom.keyboard.press("Enter");
  // A part of a name is completed once the server has said that nobody has exactly that name.
  await expect(field(tom)).toHaveValue("你好吗＠小梅 ");
  await tom.keyboard.press("Enter");
  await expect(bodies(mei)).toHaveText(["Meanwhile", "Meanwhile", "Meanwhile", "你好吗＠小梅"]);
  await expect(button(mei, "Reminders: 1 unread")).toBeVisible();
});

test("anyone who has written is mentioned by their name, in any case or width", async ({ server, open }) => {
  const roomId = await server.createRoom();
  for (const name of ["Priya", "小梅", "Kay"])
    await server.mutate(token(name), "addComment", { roomId, body: "Hello" });
  // These are nowhere on Tom's screen.
  for (const name of ["Ravi Rao", "老周", "Zoë"]) await server.createPost(token(name));
  const tom = await open("Tom", `/rooms/${roomId}`);
  for (const text of ["@ravi rao", "@老周你好", "@nobody", "@Priya", "＠小梅", "ok@小梅", "@kay", "me@kay.example"])
    await send(tom, "Say something", `${text} !`);
  await expect(bodies(tom)).toHaveCount(11);
  await expect(tom.locator("mark")).toHaveText(["@ravi rao", "@老周", "@Priya", "＠小梅", "@小梅", "@kay"]);

  await field(tom).pressSequentially("Hi @z");
  await tom.getByRole("option", { name: "Zoë" }).click();
  await expect(field(tom)).toHaveValue("Hi @Zoë ");

  // A name may have spaces, whether it is typed key by key or comes all at once.
  const ravi = tom.getByRole("option", { name: "Ravi Rao" });
  await field(tom).fill("Hi @ravi r");
  await ravi.click();
  await expect(field(tom)).toHaveValue("Hi @Ravi Rao ");
  await expect(ravi).toHaveCount(0);
  await field(tom).pressSequentially("and @Ravi");
  for (const key of " Ra") {
    await tom.keyboard.type(key);
    await expect(ravi).toBeVisible();
  }
  await tom.keyboard.type("n off\n");
  await expect(message(tom, "Hi @Ravi Rao and @Ravi Ran off").locator("mark")).toHaveText(["@Ravi Rao"]);
});

test("a message that is too long stays in the box, with the number of characters to cut", async ({ server, open }) => {
  const tom = await open("Tom", await places.room(server));
  await send(tom, "Say something", "🇳🇿".repeat(502));
  await expect(tom.getByRole("alert")).toHaveText("2 characters too many.");
  await send(tom, "Say something", "🇳🇿".repeat(500));
  await expect(bodies(tom)).toHaveCount(1);
});

test("posts and replies are Markdown, with a preview, and an edit stays so; a room has only links", async ({
  server,
  open,
}) => {
  await server.createPost(token("Kay"));
  const tom = await open("Tom", await places.post(server));
  await field(tom).fill("**Hi @Kay** `@Kay`\n\n- [a map](https://example.com/map)\n- <b>raw</b>");
  await button(tom, "Preview").click();
  await expect(tom.getByRole("region", { name: "Preview" }).getByRole("listitem")).toHaveText(["a map", "<b>raw</b>"]);
  await button(tom, "Send").click();
  const reply = message(tom, "Hi @Kay");
  await expect(reply.locator("mark")).toHaveCount(1);
  await expect(reply.locator("strong > mark")).toHaveText("@Kay");
  await expect(link(reply, "a map")).toHaveAttribute("href", "https://example.com/map");
  await edit(reply, "_Changed_");
  await expect(message(tom, "Changed").locator("em")).toBeVisible();

  await tom.goto(`${server.url}/demo${await places.room(server)}`);
  await send(tom, "Say something", "*see* https://example.com/a");
  await expect(link(message(tom, "*see*"), "https://example.com/a")).toHaveAttribute("rel", /nofollow/);
});
