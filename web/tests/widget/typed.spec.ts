// Promise 12 in the widgets: what someone typed is not lost, is not shown to or sent as another, and answers whom they chose.
import { button, choose, expect, numbered, poll, send, unsent } from "../support/fixtures";
import { admin, token } from "../support/server";
import { comment, logIn, ownLogin, test, texts } from "../support/site";

const comments = "<parley-comments></parley-comments>";
const box = (page) => page.getByLabel("Write a comment");

test.describe("on a site with its own login", () => {
  test.use({ signIn: "" });

  /** From now on the server sees this token as expired. */
  const expire = (page, jwt) =>
    page.route("**/graphql", (route) => {
      const headers = route.request().headers();
      if (headers.authorization === `Bearer ${jwt}`) headers.authorization = `Bearer ${token("Tom", { exp: 1 })}`;
      return route.continue({ headers });
    });

  test("a draft goes with its guest through the login page, and then with its user only, in every tab", async ({
    server,
    site,
    visit,
  }) => {
    const postUrl = site.page("/members", comments, { script: ownLogin });
    site.page("/login", "Log in");
    await server.reply({ postUrl, body: "Mine" }, token("Tom"));
    const page = await visit(postUrl);
    await send(page, "Write a comment", "As a guest");
    await page.waitForURL("**/login");
    await logIn(page, token("Tom"));
    await page.evaluate(() => (sessionStorage.fails = true));
    await page.goto(postUrl);
    await expect(page.getByText("Signed in as Tom")).toBeVisible();
    await expect(box(page)).toHaveValue("As a guest");

    await choose(comment(page, "Mine"), "Edit");
    await page.getByRole("textbox", { name: "Edit" }).fill("Half an edit");
    const tab = await page.context().newPage();
    await tab.goto(postUrl);
    await expect(box(tab)).toHaveValue("As a guest");
    await logIn(tab);
    await expect(button(page, "Sign in")).toBeAttached();
    await logIn(tab, token("Kay"));
    await expect(page.getByText("Signed in as Kay")).toBeAttached();
    await tab.close();
    await expect(page.getByRole("textbox")).toHaveValue("");
    await send(page, "Write a comment", "From the first tab");
    await expect(comment(page, "From the first tab").locator(".name")).toHaveText("Kay");

    await logIn(page, token("Tom"));
    await expect(box(page)).toHaveValue("As a guest");
    await expect(page.getByRole("textbox", { name: "Edit" })).toHaveValue("Half an edit");
  });

  test("a comment that was sent offline as the login ended says so, and waits for its author", async ({
    server,
    site,
    visit,
  }) => {
    const postUrl = site.page("/train", comments, { script: ownLogin });
    await server.reply({ postUrl, body: "Hello" });
    const page = await visit(postUrl);
    const jwt = token("Tom");
    await logIn(page, jwt);
    await expect(page.getByText("Signed in as Tom")).toBeVisible();
    await page.route("**/graphql", (route) => route.abort());
    await send(page, "Write a comment", "In a tunnel");
    await expect(unsent(page)).toContainText(["The server cannot be reached. Still trying…"]);
    await box(page).fill("And more");

    await expire(page, jwt);
    await expect(unsent(page)).toHaveText([/In a tunnel.*Not sent\. Your sign-in has ended\.Sign in/]);
    await expect(box(page)).toHaveValue("And more");
    await logIn(page);
    await expect(page.getByText("Not sent: what you wrote waits")).toBeVisible();
    await logIn(page, token("Kay"));
    await expect(page.getByText("Signed in as Kay")).toBeVisible();
    await expect(page.getByText(/In a tunnel|Not sent/)).toHaveCount(0);
    await expect(box(page)).toHaveValue("");

    await logIn(page, token("Tom", { jti: "again" }));
    await expect(comment(page, "In a tunnel").locator(".name")).toHaveText("Tom");
    await expect(box(page)).toHaveValue("And more");
  });
});

test("in a long conversation an answer opens under its comment, stays an answer to it, and comes into view @nodes", async ({
  server,
  site,
  visit,
}) => {
  const postUrl = site.page("/long", comments);
  const { reply } = await server.mutate(
    token("Kay"),
    "addReply",
    { postUrl, body: "Root" },
    "reply { id post { id } }",
  );
  const inputs = numbered(1, 45).map((body) => ({ postUrl, replyToId: reply.id, body }));
  await server.writeAll(token("Bot"), "addReply", "reply", inputs);
  const tom = await visit(postUrl, token("Tom"));
  await button(tom, "View conversation (45 answers)").click();
  await expect(texts(tom)).toHaveCount(30);
  await button(comment(tom, "Root"), "Reply").click();
  await expect(tom.getByLabel("Reply to Kay")).toBeInViewport();
  await expect(comment(tom, "Root")).toBeInViewport();
  await tom.keyboard.type("Half");
  await server.reply({ postUrl, replyToId: reply.id, body: "A newcomer's" }, token("Newcomer"));
  await expect(tom.getByRole("heading")).toHaveText("47 comments");
  await tom.keyboard.type(" an answer");
  await tom.keyboard.press("Escape");

  const refusal = { errors: [{ message: "No.", extensions: { code: "FORBIDDEN", reason: "REJECTED" } }] };
  const headers = { "Access-Control-Allow-Origin": site.url };
  await tom.route("**/graphql", (route) => {
    const isFirstWording = route.request().postData().includes('"Half an answer"');
    return isFirstWording ? route.fulfill({ json: refusal, headers }) : route.continue();
  });
  await tom.keyboard.press("Control+Enter");
  await expect(unsent(tom)).toContainText(["Half an answerNot sent. The site does not accept this text."]);
  await expect(unsent(tom)).toBeInViewport();
  await button(unsent(tom), "Edit").click();
  await expect(tom.getByRole("textbox", { name: "Edit" })).toBeFocused();
  await tom.keyboard.type(", reworded");
  await tom.keyboard.press("Escape");
  await tom.keyboard.press("Control+Enter");
  await expect(comment(tom, "Half an answer, reworded")).toContainText("to Kay");
  await expect(comment(tom, "Half an answer, reworded")).toBeInViewport();
});

test("a held comment shows as it will look, and its author can edit and withdraw it", async ({
  server,
  site,
  visit,
}) => {
  await server.mutate(admin, "setRules", { requiresApproval: true });
  const tom = await visit(site.page("/held", comments), token("Tom"));
  await send(tom, "Write a comment", "**Bold** start");
  await expect(unsent(tom).locator("strong")).toHaveText("Bold");
  await button(unsent(tom), "Edit").click();
  await send(tom, "Edit", "_Gentle_ start");
  await expect(unsent(tom).locator("em")).toHaveText("Gentle");
  const queued = async () => (await server.ask(admin, "{ reviewQueue { nodes { message { body } } } }")).reviewQueue;
  expect((await queued()).nodes).toEqual([{ message: { body: "_Gentle_ start" } }]);
  await button(unsent(tom), "Withdraw").click();
  await expect(unsent(tom)).toHaveCount(0);
  expect((await queued()).nodes).toEqual([]);
});

test("a rejected answer stays where it was with the reason, also after a reload, and can be reworded", async ({
  server,
  site,
  visit,
}) => {
  const postUrl = site.page("/strict", comments);
  await server.reply({ postUrl, body: "Hello" });
  await server.mutate(admin, "setRules", { requiresApproval: true });
  const tom = await visit(postUrl, token("Tom"));
  await button(tom, "Reply").click();
  await send(tom, "Reply to Bot", "Go away");
  const answer = unsent(tom.locator(".conversation"));
  await expect(answer).toContainText(["Waiting for approval"]);
  const queued = async () =>
    (await server.ask(admin, "{ reviewQueue { nodes { message { id } } } }")).reviewQueue.nodes[0].message.id;
  await server.mutate(admin, "deleteMessage", { id: await queued(), reason: "Unkind" });

  const rejected = /Go away\s*A moderator did not approve this. Reason: Unkind/;
  await poll(tom);
  await expect(answer).toHaveText([rejected]);
  await tom.reload();
  await expect(answer).toHaveText([rejected]);
  await button(answer, "Edit").click();
  await send(tom, "Edit", "Welcome");
  await expect(answer).toHaveText([/Welcome\s*Waiting for approval/]);
  await server.mutate(admin, "approveMessage", { messageId: await queued() });
  await expect(comment(tom, "Welcome")).toContainText("to Bot");
  await expect(unsent(tom)).toHaveCount(0);
});

test("an answer keeps my keys when what it answers is deleted, and says so", async ({ server, site, visit }) => {
  const postUrl = site.page("/gone", comments);
  const alone = await server.reply({ postUrl, body: "Alone" }, token("Kay"));
  const replyToId = await server.reply({ postUrl, body: "Root" });
  await server.reply({ postUrl, replyToId, body: "First" });
  const last = await server.reply({ postUrl, replyToId, body: "Last" }, token("Ann"));
  const tom = await visit(postUrl, token("Tom"));
  for (const [id, text, name] of [
    [alone, "Alone", "Kay"],
    [last, "Last", "Ann"],
  ]) {
    const answer = tom.getByLabel(`Reply to ${name}`);
    await button(comment(tom, text), "Reply").click();
    await tom.keyboard.type("Half");
    await server.mutate(admin, "deleteMessage", { id });
    await expect(tom.getByText(`Reply to ${name}: ${text} This comment was deleted.`)).toBeVisible();
    await expect(answer).toBeFocused();
    await tom.keyboard.type(" an answer");
    await expect(answer).toHaveValue("Half an answer");
  }
});

test("an edit keeps my text and my keys when its comment is approved, and when it is deleted", async ({
  server,
  site,
  visit,
}) => {
  const postUrl = site.page("/edited", comments);
  await server.reply({ postUrl, body: "Hello" });
  await server.mutate(admin, "setRules", { requiresApproval: true });
  const id = await server.reply({ postUrl, body: "Mine" }, token("Tom"));
  const tom = await visit(postUrl, token("Tom"));
  const editor = tom.getByRole("textbox", { name: "Edit" });
  await button(unsent(tom), "Edit").click();
  await expect(editor).toBeFocused();
  await tom.keyboard.type(", held");

  await server.mutate(admin, "approveMessage", { messageId: id });
  await expect(tom.getByRole("heading")).toHaveText("2 comments");
  await expect(unsent(tom)).toHaveCount(0);
  await expect(editor).toBeFocused();
  await tom.keyboard.type(", approved");

  await server.mutate(admin, "deleteMessage", { id });
  await expect(tom.getByRole("heading")).toHaveText("1 comment");
  await tom.keyboard.type(", deleted");
  await tom.keyboard.press("Control+Enter");
  await expect(tom.getByRole("alert")).toHaveText("That is no longer there.");
  await expect(editor).toHaveValue("Mine, held, approved, deleted");
  await button(tom, "Cancel").click();
  await expect(tom.getByRole("article")).toHaveCount(1);
});

test("an edit in a room keeps my text when its comment is deleted", async ({ server, site, visit }) => {
  const roomId = await server.write(admin, "createRoom", "room", { title: "Show" });
  const id = await server.write(token("Tom"), "addComment", "comment", { roomId, body: "Mine" });
  const tom = await visit(site.page("/show", `<parley-room room-id="${roomId}"></parley-room>`), token("Tom"));
  const editor = tom.getByRole("textbox", { name: "Edit" });
  await choose(comment(tom, "Mine"), "Edit");
  await editor.fill("Half an edit");

  await server.mutate(admin, "deleteMessage", { id });
  await server.say(roomId, "Later");

  await expect(comment(tom, "Later")).toBeVisible();
  await expect(editor).toHaveValue("Half an edit");
  await button(tom, "Cancel").click();
  await expect(tom.getByRole("article")).toHaveCount(1);
});

for (const reloads of [false, true]) {
  test(`comments written offline, before what sends them has loaded, go once and in order ${reloads ? "after a reload" : "when the network is back"}`, async ({
    server,
    site,
    visit,
  }) => {
    const postUrl = site.page("/tunnel", comments);
    await server.reply({ postUrl, body: "Hello" });
    const tom = await visit(postUrl, token("Tom"));
    await expect(tom.getByText("Signed in as Tom")).toBeVisible();
    await tom.route("**/assets/*", (route) => route.abort());
    for (const text of ["One", "Two"]) await send(tom, "Write a comment", text);
    await box(tom).fill("A draft");
    await expect(unsent(tom)).toHaveText([/^One.*What you typed is kept/, /^Two.*What you typed is kept/]);
    await expect(tom.getByText("What you typed is kept.")).toHaveCount(2);

    await tom.unroute("**/assets/*");
    if (reloads) await tom.reload();
    await expect(texts(tom)).toHaveText(["Two", "One", "Hello"]);
    await expect(unsent(tom)).toHaveCount(0);
    await expect(box(tom)).toHaveValue("A draft");
  });
}

test("the keys that I type are mine: Enter takes the name that I typed, and the page's shortcuts take none", async ({
  server,
  site,
  visit,
}) => {
  const script = `addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea")) return;
    event.preventDefault();
    document.querySelector("input").focus();
  });`;
  const postUrl = site.page("/docs", `<input aria-label="Search">${comments}`, { script });
  await server.reply({ postUrl, body: "Hi" }, token("Tommy"));
  await server.reply({ postUrl: `${site.url}/elsewhere`, body: "Hi" }, token("Tom"));
  const kay = await visit(postUrl, token("Kay"));
  await expect(kay.getByText("Signed in as Kay")).toBeVisible();
  await box(kay).pressSequentially("and/or @To");
  await expect(kay.getByRole("option")).toContainText(["Tommy"]);
  await kay.keyboard.type("m\n");
  await expect(box(kay)).toHaveValue("and/or @Tom ");
  await kay.keyboard.press("Control+Enter");
  await expect(comment(kay, "and/or").locator("mark")).toHaveText("@Tom");
  await comment(kay, "Hi").press("/");
  await expect(kay.getByLabel("Search")).toBeFocused();
});

/** Holds a page's requests back, until the function that it gives is called. */
async function holdRequests(page) {
  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.route("**/graphql", (route) => isReleased.then(() => route.continue()));
  return release;
}

test("on a slow link a quick typist gets the name that they meant, and loses no key", async ({
  server,
  site,
  visit,
}) => {
  const postUrl = site.page("/slow", comments);
  await server.reply({ postUrl, body: "Hi" }, token("Tommy"));
  await server.reply({ postUrl: `${site.url}/elsewhere`, body: "Hi" }, token("Tom"));
  const kay = await visit(postUrl, token("Kay"));
  await expect(kay.getByText("Signed in as Kay")).toBeVisible();
  await Promise.all([kay.waitForResponse(/Suggestions/), box(kay).focus()]);

  const cases = { "@tom": "@Tom", "@tomm": "@Tommy" };
  for (const [typed, meant] of Object.entries(cases)) {
    const release = await holdRequests(kay);
    await box(kay).fill("Ask @t");
    await expect(kay.getByRole("option", { name: "Tommy" })).toBeVisible();
    await kay.keyboard.type(`${typed.slice(2)}\nabout`);
    await expect(box(kay)).toHaveValue(`Ask ${typed} about`);
    release();
    await expect(box(kay)).toHaveValue(`Ask ${meant} about`);
    await kay.keyboard.type(" it");
    await expect(box(kay)).toHaveValue(`Ask ${meant} about it`);
  }

  // The name waits for the end of a word that she has begun in an input method.
  const inputMethod = await kay.context().newCDPSession(kay);
  const release = await holdRequests(kay);
  await box(kay).fill("@t");
  await expect(kay.getByRole("option", { name: "Tommy" })).toBeVisible();
  await kay.keyboard.type("omm\n");
  await inputMethod.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await Promise.all([kay.waitForResponse("**/graphql").then((response) => response.finished()), release()]);
  await inputMethod.send("Input.insertText", { text: "你" });
  await expect(box(kay)).toHaveValue("@Tommy 你");
});
