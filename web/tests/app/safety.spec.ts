import { bodies, expect, message, send, test } from "../support/fixtures";
import { token } from "../support/server";

const markup = `<img src=x onerror=alert(1)><script>alert(2)</script> <a href="javascript:alert(3)">go</a>`;

test("markup and a javascript: profile link stay inert", async ({ server, open }) => {
  const claims = { name: "<b>Eve</b>", profile: "javascript:alert(4)", picture: "javascript:alert(5)" };
  const eve = await open(token("Eve", claims));
  await send(eve, "Write a post", markup);
  await expect(bodies(eve).first()).toHaveText(markup);
  await server.write(token("Ann", { profile: "https://example.com/ann" }), "createPost", "post", { body: "Honest" });

  const tom = await open("Tom");
  await expect(bodies(tom).nth(1)).toHaveText(markup);
  await expect(tom.locator("main :is(img, script, b, [href^='javascript'])")).toHaveCount(0);
  await tom.getByRole("link", { name: "<b>Eve</b>" }).click();
  await expect(tom.getByRole("heading", { name: "<b>Eve</b>" })).toBeVisible();
  await expect(tom.getByRole("link", { name: "Profile" })).toHaveCount(0);

  await tom.goBack();
  await message(tom, "Honest").getByRole("link", { name: "Ann" }).click();
  await expect(tom.getByRole("link", { name: "Profile" })).toHaveAttribute("href", "https://example.com/ann");
});

test("the page's policy stops markup that a bug lets through", async ({ browser, server }) => {
  // Not the usual context, which fails a test on any breach of the policy.
  const page = await browser.newPage();
  const response = await page.goto(`${server.url}/demo`);
  expect(response.headers()["content-security-policy"]).not.toMatch(/unsafe|\*/);
  await expect(page.evaluate((html) => (document.body.innerHTML = html), markup)).rejects.toThrow("TrustedHTML");
  await page.close();
});
