import { button, choose, expect, send } from "../support/fixtures";
import { admin, token } from "../support/server";
import { comment, logIn, ownLogin, test, texts } from "../support/site";

test.use({
  settings: ({ parleyUrl }, use) =>
    use({
      PARLEY_PUBLIC_URL: parleyUrl,
      PARLEY_UPLOADS_BY: "visitor",
      PARLEY_PAGE_OWNER: "Lily",
      PARLEY_REACTION_NAMES: ":tea:",
    }),
});

const widthOf = (image) => image.evaluate(({ naturalWidth }) => naturalWidth);

test("a visitor pastes a picture and takes it as theirs, beside badges and the site's own reactions", async ({
  server,
  site,
  visit,
}) => {
  const postUrl = site.page("/tea", "<parley-comments></parley-comments>");
  await server.reply({ postUrl, body: "My page" }, token("Lily", { picture: "https://elsewhere.example/lily.png" }));
  await server.reply({ postUrl, body: "Be kind" }, admin);
  const page = await visit(postUrl);
  await expect(page.locator("[part=tag]")).toHaveText(["Moderator", "Author"]);
  await expect(page.locator("img")).toHaveCount(0);
  await expect(button(page, "Only the author")).toBeVisible();
  await choose(comment(page, "My page"), ":tea:");
  await send(page, "Your name", "Vi");
  await expect(button(page, ":tea: 1")).toBeVisible();

  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 60, height: 40 } });
  await page.getByLabel("Write a comment").fill("My cup");
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from("text") });
  await expect(page.getByRole("alert")).toContainText(/Choose a JPEG.* up to 16 MB/);
  await page.getByLabel("Write a comment").press("End");
  await page.keyboard.press("s");
  await expect(page.getByText("Choose a JPEG")).toHaveCount(0);
  await page.keyboard.press("Backspace");
  await page.getByLabel("Write a comment").evaluate(
    (field, bytes) => {
      const clipboardData = new DataTransfer();
      for (const name of ["blue_[cup].png", "image.png", "IMG_2041.png"])
        clipboardData.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...picture],
  );
  await expect(page.getByLabel("Write a comment")).toHaveValue(/^My cup(\n!\[[\w ]+\]\([^?\s]+\)){3}$/);
  await button(page, "Send").click();
  await expect.poll(() => widthOf(page.getByRole("img", { name: "blue cup", exact: true }))).toBe(60);
  await expect(page.getByRole("img", { name: "Picture", exact: true })).toHaveCount(2);

  await button(page, "Edit profile").click();
  await page.getByLabel("Your picture").setInputFiles({ name: "me.png", mimeType: "image/png", buffer: picture });
  await send(page, "Your name", "Viola");
  await expect(comment(page, "My cup").locator(".name")).toHaveText("Viola");
  await expect.poll(() => widthOf(comment(page, "My cup").locator("img.avatar"))).toBe(60);
});

test("a comment that is sent during an upload waits for its picture, and stays if that fails or I type on", async ({
  site,
  visit,
}) => {
  const page = await visit(site.page("/tea", "<parley-comments></parley-comments>"), token("Tom"));
  const box = page.getByLabel("Write a comment");
  const note = page.getByRole("status").getByText("This will be sent when the upload has finished.");
  const progress = page.getByRole("progressbar");
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 60, height: 40 } });
  let release;
  let released;
  await page.route("**/images", (route) => released.then(() => route.continue()));

  /** The upload is held back until `release` is called. */
  async function sendDuringUpload(text, buffer) {
    released = new Promise((resolve) => (release = resolve));
    await box.fill(text);
    await page.locator("[type=file]").setInputFiles({ name: "cup.png", mimeType: "image/png", buffer });
    await expect(progress).toBeVisible();
    await box.press("Control+Enter");
    await expect(note).toBeVisible();
  }

  await expect(page.getByText("Signed in as Tom")).toBeVisible();
  await sendDuringUpload("Broken", Buffer.from("text"));
  release();
  await expect(page.getByRole("alert")).toContainText("Choose a JPEG");
  await expect(note).toHaveCount(0);
  await expect(box).toHaveValue("Broken");

  await sendDuringUpload("Half", picture);
  await page.keyboard.type(" a thought");
  await expect(note).toHaveCount(0);
  release();
  await expect(progress).toHaveCount(0);
  await expect(box).toHaveValue(/^Half a thought\n!\[cup\]/);

  await sendDuringUpload("My cup", picture);
  await box.press("Control+Enter");
  await page.locator("[type=file]").setInputFiles({ name: "saucer.png", mimeType: "image/png", buffer: picture });
  release();
  await expect(comment(page, "My cup").getByRole("img", { name: "cup" })).toBeVisible();
  await expect(comment(page, "My cup").getByRole("img", { name: "saucer" })).toBeVisible();
  await expect(box).toHaveValue("");
  await expect(note).toHaveCount(0);

  // A picture needs no text. Messages go out in order, so any that was sent by mistake would show by now.
  await sendDuringUpload("", picture);
  release();
  await expect(texts(page)).toHaveText(["", "My cup"]);
});

test("a comment that waits for its picture is not sent by whoever signs in meanwhile", async ({ site, visit }) => {
  const page = await visit(site.page("/tea", "<parley-comments></parley-comments>", { script: ownLogin }));
  const box = page.getByLabel("Write a comment");
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 60, height: 40 } });
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/images", (route) => released.then(() => route.continue()));

  async function become(name) {
    await logIn(page, token(name));
    await expect(page.getByText(`Signed in as ${name}`)).toBeVisible();
  }

  await become("Kay");
  await box.fill("Not ready");
  await become("Tom");
  await box.fill("My cup");
  await page.locator("[type=file]").setInputFiles({ name: "cup.png", mimeType: "image/png", buffer: picture });
  await expect(page.getByRole("progressbar")).toBeVisible();
  await box.press("Control+Enter");
  await become("Kay");
  const uploaded = page.waitForResponse("**/images");
  release();
  await uploaded;

  // Messages go out in order, so any that was sent by mistake would show before this one.
  await expect(box).toHaveValue("Not ready");
  await send(page, "Write a comment", "Ready");
  await expect(texts(page)).toHaveText(["Ready"]);

  await become("Tom");
  await expect(box).toHaveValue(/^My cup\n!\[cup\]/);
});

test("a reaction whose name the site no longer lists is not shown", async ({ server, site, newWindow }) => {
  const postUrl = site.page("/tea", "<parley-comments></parley-comments>");
  const messageId = await server.reply({ postUrl, body: "Hello" });
  for (const emoji of [":tea:", "👍"]) await server.mutate(admin, "setReaction", { messageId, emoji, reacted: true });
  const page = await newWindow();
  await page.route("**/graphql*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace('[":tea:"]', "[]") });
  });
  await page.goto(postUrl);
  await expect(page.locator("[part=reaction]")).toHaveText(["👍 1"]);
});
