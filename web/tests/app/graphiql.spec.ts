import { button, expect, test } from "../support/fixtures";
import { token } from "../support/server";

test.use({ flags: ["--demo"], viewport: { width: 1400, height: 900 } });

const result = (page) => page.getByLabel("Result Window");

async function run(page, operation) {
  await button(page, /Choose operation to run/).click();
  await page.getByRole("menuitemradio").getByText(operation, { exact: true }).click();
  await button(page, "Run operation").click();
}

test("offline, GraphiQL runs a query and shows a subscription's event", async ({ page, server }, { outputDir }) => {
  await page.goto(server.url);
  await run(page, "Transcripts");
  await expect(result(page)).toContainText("【2015-08-15 20:28:40】 Tom 回复 Lily :是吗");
  await page.screenshot({ path: `${outputDir}/query.png` });

  // The examples that write come first, and must not change what a later window listens to.
  await button(page, "Rooms").click();
  await run(page, "CreateRoom");
  await expect(result(page)).toContainText("My room");
  await page.evaluate(() => addEventListener("pagehide", () => sessionStorage.clear()));
  await page.reload();

  await button(page, "Events").click();
  await run(page, "Events");
  await expect(result(page)).toContainText("CommentAdded");
  await page.screenshot({ path: `${outputDir}/subscription.png` });
  await button(page, "Stop operation").click();

  // Only a signed-in socket has reminders.
  await button(page, "Reminders").click();
  await run(page, "WatchReminders");
  await expect(result(page)).toContainText("MENTION");
  await button(page, "Stop operation").click();

  await page.getByText("Headers", { exact: true }).click();
  await page.getByText("Authorization").last().click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(`{ "Authorization": "Bearer ${token("Ann", { exp: 1 })}" }`);
  // The editor closes the brace by itself too.
  await page.keyboard.press("ControlOrMeta+Shift+End");
  await page.keyboard.press("Delete");
  await run(page, "WatchReminders");
  await expect(result(page)).toContainText(/expired/);
});
