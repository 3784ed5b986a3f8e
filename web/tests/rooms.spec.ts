import { setTimeout } from "node:timers/promises";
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

const scroller = (page) => page.getByRole("region", { name: "Comments" });

/** Kay hosts a new room, and Tom is in it. */
async function openRoom({ server, open }) {
  const roomId = await server.createRoom(await server.sampleToken("Kay"));
  const [kay, tom] = [await open("Kay", `/rooms/${roomId}`), await open("Tom", `/rooms/${roomId}`)];
  await expect(tom.getByText("2 watching")).toBeVisible();
  return { roomId, kay, tom };
}

test("a new room shows who is watching and what they say", async ({ open }) => {
  const kay = await open("Kay", "/rooms");
  await button(kay, "New room").click();
  await send(kay, "Title", "Book club");
  await expect(kay.getByText("Nobody has said anything yet.")).toBeVisible();
  const tom = await open("Tom", "/rooms");
  await tom.getByRole("link", { name: "Book club" }).click();
  await expect(kay.getByText("2 watching")).toBeVisible();

  await send(tom, "Say something", "Hello");
  await expect(bodies(kay)).toHaveText(["Hello"]);
  await edit(message(tom, "Hello"), "Hello all");
  await expect(bodies(kay)).toHaveText(["Hello all"]);
  await tom.close();
  await expect(kay.getByText("1 watching")).toBeVisible();
});

test("every comment shows exactly once when the server restarts mid-chat", async ({ server, open }) => {
  const { roomId, kay, tom } = await openRoom({ server, open });
  await server.say(roomId, ...numbered(1, 20));
  await server.restart(async () => {
    await expect(tom.getByText("Reconnecting…")).toBeVisible();
    await server.say(roomId, ...numbered(21, 40));
  });
  await server.say(roomId, ...numbered(41, 60));
  await send(kay, "Say something", "comment 61");

  for (const page of [kay, tom]) await expect(bodies(page)).toHaveText(numbered(1, 61));
  await expect(tom.getByText("Reconnecting…")).toBeHidden();
});

test("a room is read again when its cursor has expired", async ({ server, open }) => {
  const { roomId, tom } = await openRoom({ server, open });
  await server.restart(async () => {
    await server.say(roomId, "comment 1");
    await server.run("new-epoch");
  });
  await expect(bodies(tom)).toHaveText(["comment 1"]);
  await server.say(roomId, "comment 2");
  await expect(bodies(tom)).toHaveText(numbered(1, 2));
});

test("scrolling back through a busy room never moves what is in view", async ({ server, open }) => {
  const roomId = await server.createRoom(token("Ann"));
  await server.say(roomId, ...numbered(1, 300));
  const tom = await open("Tom", `/rooms/${roomId}`);
  await expect(bodies(tom)).toHaveText(numbered(251, 300));

  for (let first = 251; first > 1; first -= 50) {
    const top = await scroller(tom).evaluate((box) => {
      box.scrollTop = -box.scrollHeight;
      return box.querySelector("article .body").getBoundingClientRect().top;
    });
    await expect(bodies(tom).first()).toHaveText(`comment ${first - 50}`);
    await server.say(roomId, `late ${first}`);
    expect((await tom.getByText(`comment ${first}`, { exact: true }).boundingBox()).y).toBeCloseTo(top, -0.5);
  }
  await expect(bodies(tom)).toHaveText(numbered(1, 200));

  await scroller(tom).evaluate((box) => (box.scrollTop = 0));
  await expect(bodies(tom)).toHaveText(numbered(51, 250));
  await expect(message(tom, "comment 200")).toBeInViewport();
  await button(tom, "Back to live · 5 new comments").click();
  await expect(message(tom, "late 51")).toBeInViewport();
});

test("at 200 comments a second the page stays bounded, takes typing and follows the newest", async ({
  server,
  open,
}) => {
  const roomId = await server.createRoom(token("Ann"));
  const tom = await open("Tom", `/rooms/${roomId}`);
  await expect(tom.getByText("1 watching")).toBeVisible();
  const most = await scroller(tom).evaluateHandle((box) => {
    const most = { rows: 0 };
    const count = () => (most.rows = Math.max(most.rows, box.querySelectorAll("article").length));
    new MutationObserver(count).observe(box, { childList: true, subtree: true });
    return most;
  });

  // Twenty writers each send ten a second, for five seconds.
  const start = Date.now();
  const writers = Array.from({ length: 20 }, async () => {
    for (const [i, body] of numbered(1, 50).entries()) {
      await setTimeout(Math.max(0, start + i * 100 - Date.now()));
      await server.say(roomId, body);
    }
  });
  await Promise.all([...writers, tom.getByLabel("Say something").pressSequentially("Still typing", { delay: 200 })]);
  await tom.keyboard.press("Enter");
  await expect(message(tom, "Still typing")).toBeInViewport();
  expect(await most.jsonValue()).toEqual({ rows: 100 });
});

test("the sample room chatters, and jumps to a time", async ({ open }) => {
  const tom = await open("Tom", "/rooms");
  await tom.getByRole("link", { name: "Launch night" }).click();
  await expect(tom.getByLabel("Pinned comment")).toContainText("Welcome!");
  await expect.poll(() => bodies(tom).count()).toBeGreaterThan(50);

  const time = Math.floor(Date.now() / 60_000 - 180) * 60_000;
  await button(tom, "Jump to a time").click();
  await tom.getByLabel("Show comments from").fill(new Date(time + 8 * 3600_000).toISOString().slice(0, 16));
  await button(tom, "Jump").click();
  const inThatMinute = tom.locator(`time[datetime^="${new Date(time).toISOString().slice(0, 16)}"]`);
  await expect(inThatMinute).toBeInViewport();
  await expect(button(tom, /^Back to live · \d+ new/)).toBeVisible();
});

test("the host pins, slows, deletes, bans and locks", async ({ server, open }) => {
  const { kay, tom } = await openRoom({ server, open });
  await expect(button(tom, "Moderate")).toHaveCount(0);
  await changeSettings(kay, (dialog) => dialog.getByLabel("Slow mode").fill("600"));
  await expect(tom.getByText("slow mode 600s")).toBeVisible();
  await send(tom, "Say something", "First!");
  await expect(button(tom, /^Wait 59\ds$/)).toBeDisabled();

  await choose(message(kay, "First!"), "Pin");
  await expect(tom.getByLabel("Pinned comment")).toContainText("First!");
  await choose(message(kay, "First!"), "Ban");
  await send(kay, "Reason", "Too keen");
  await expect(kay.getByText("Tom is banned here.")).toBeVisible();
  await remove(message(kay, "First!"));
  await expect(tom.getByText("First!")).toHaveCount(0);

  await changeSettings(kay, (dialog) => dialog.getByLabel("Slow mode").fill("0"));
  await expect(button(tom, "Send")).toBeVisible();
  await send(tom, "Say something", "Sorry");
  await expect(tom.getByRole("alert")).toContainText(/banned/i);
  await button(kay, "Moderate").click();
  await button(kay, "Bans").click();
  await button(kay, "Lift").click();
  await expect(kay.getByText("Nobody is banned here.")).toBeVisible();
  await button(kay, "Close").click();
  await button(tom, "Send").click();
  await expect(bodies(tom)).toHaveText(["Sorry"]);

  await changeSettings(kay, (dialog) => dialog.getByLabel("Lock").check());
  await expect(tom.getByText("This room is locked.")).toBeVisible();
});

test("a held comment appears once the host approves it", async ({ server, open }) => {
  const { kay, tom } = await openRoom({ server, open });
  await changeSettings(kay, (dialog) => dialog.getByLabel("Hold new messages").check());
  await send(tom, "Say something", "May I?");
  await expect(tom.getByText("waiting for approval")).toBeVisible();
  await expect(bodies(tom)).toHaveCount(0);

  await button(kay, "Moderate").click();
  await button(kay, "Review queue").click();
  await button(kay, "Approve").click();
  await expect(bodies(tom)).toHaveText(["May I?"]);
});
