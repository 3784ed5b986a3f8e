import { test as base, expect } from "@playwright/test";
import { Server } from "./server";

export { expect };

export const test = base.extend({
  flags: [["--demo"], { option: true }],

  server: async ({ flags }, use) => {
    const server = new Server(flags);
    await server.start();
    await use(server);
    await server.remove();
  },

  /** Fails the test if a page throws, breaks its security policy, opens an alert or asks another host for anything. */
  context: async ({ context, server }, use) => {
    const problems = [];
    context.on("weberror", (error) => problems.push(error.error().stack));
    context.on("dialog", (dialog) => problems.push(`alert: ${dialog.message()}`) && dialog.dismiss());
    context.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && problems.push(line.text()));
    context.on("request", (request) => request.url().startsWith(server.url) || problems.push(request.url()));
    await use(context);
    expect(problems).toEqual([]);
  },

  /** Opens a page of the demo in a new tab, as a sample user or with a token. */
  open: async ({ context, server }, use) => {
    await use(async (who, path = "/") => {
      const token = who.includes(".") ? who : await server.sampleToken(who);
      const page = await context.newPage();
      await page.addInitScript((token) => (sessionStorage["parley.account"] ??= JSON.stringify({ token })), token);
      await page.goto(`${server.url}/demo${path}`);
      return page;
    });
  },
});

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });

/** By its own text, and not by a draft or a dialog inside it. */
export const message = (within, text) =>
  within.getByRole("article").filter({ has: (within.page?.() ?? within).locator("> .body", { hasText: text }) });

export const bodies = (within) => within.locator("article > .body");

export const numbered = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => `comment ${from + i}`);

export async function send(within, label, text) {
  const field = within.getByRole("textbox", { name: label });
  await field.fill(text);
  await field.press("Enter");
}

export async function choose(article, action) {
  await button(article, "More actions").click();
  await article.locator(".menu").getByText(action).click();
}

export async function changeSettings(page, change) {
  await button(page, "Moderate").click();
  await button(page, "Settings").click();
  await change(page.getByRole("dialog"));
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

export async function remove(article) {
  await choose(article, "Delete");
  await button(article.getByRole("dialog"), "Delete").click();
}

export async function edit(article, text) {
  await choose(article, "Edit");
  await send(article.page().getByRole("dialog", { name: "Edit" }), "Text", text);
}
