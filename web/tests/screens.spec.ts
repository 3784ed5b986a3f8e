// Visits every screen, checks it, and leaves its picture among the test's results.
import AxeBuilder from "@axe-core/playwright";
import { button, expect, message, test } from "./fixtures";

const follow = (within, name) => within.getByRole("link", { name }).first().click();

/** Each step starts where the last one ended, and gives some text to wait for. */
const screens = {
  feed: async () => "north ridge",
  post: async (page) => {
    await follow(message(page, "north ridge"), "replies");
    return "Conversations";
  },
  conversation: async (page) => {
    await button(page, "View conversation (5)").click();
    return "How early is early?";
  },
  inbox: async (page) => {
    await button(page, "Close").click();
    await follow(page, "Inbox");
    return "watch the launch";
  },
  "linked reply": async (page) => {
    await follow(page, "当然来");
    return "Linked reply";
  },
  rooms: async (page) => {
    await follow(page, "Rooms");
    return "Tea house";
  },
  room: async (page) => {
    await follow(page, "Launch night");
    return "watching";
  },
  chats: async (page) => {
    await follow(page, "Messages");
    return "two hundred";
  },
  chat: async (page) => {
    await follow(page, "Tom");
    return "photos from the ridge";
  },
  admin: async (page) => {
    await follow(page, "Admin");
    return "Cheap watches";
  },
};

const devices = {
  desktop: { viewport: { width: 1200, height: 800 }, colorScheme: "light" },
  phone: { viewport: { width: 360, height: 740 }, colorScheme: "dark", isMobile: true, hasTouch: true },
};

for (const [device, options] of Object.entries(devices)) {
  test.describe(`on a ${device}`, () => {
    test.use(options);

    test("every screen fits and is accessible", async ({ open }, { outputDir }) => {
      const page = await open("Lily");
      for (const [name, visit] of Object.entries(screens)) {
        await expect(page.getByText(await visit(page)).last()).toBeVisible();
        await page.screenshot({ path: `${outputDir}/${name}.png` });

        expect(await page.locator("main").evaluate((main) => main.scrollWidth - innerWidth), name).toBeLessThanOrEqual(
          0,
        );
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().withTags(["wcag2a", "wcag2aa"]).analyze();
        expect
          .soft(
            violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
            name,
          )
          .toEqual([]);
      }
    });
  });
}
