import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function findBrowser(variable: string, names: string[], applications: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = [
    ...names.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...applications.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  ];
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`These tests need ${applications[0]}: install it, or name its program in ${variable}.`);
  return path;
}

const chromium = {
  launchOptions: {
    executablePath: findBrowser(
      "CHROMIUM",
      ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"],
      ["Chromium", "Google Chrome"],
    ),
    // The pages must work with no network.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"],
  },
};

// This channel drives an ordinary Firefox, where the default needs Playwright's own build.
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"], ["Firefox"]) },
} as const;

// Every test can run on one node and on two. To save time each runs on only one of them, unless this is set.
const onBoth = Boolean(process.env.PARLEY_TEST_ALL_NODES);

export default defineConfig<{ nodeCount: number }>({
  testDir: "tests",
  outputDir: "node_modules/.cache/playwright",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  retries: 0,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { locale: "en-GB", timezoneId: "Asia/Shanghai", actionTimeout: 20_000 },
  projects: [
    { name: "two nodes", grep: onBoth ? undefined : /@nodes/, use: { ...chromium, nodeCount: 2 } },
    { name: "firefox", grep: /@scrolling/, use: firefox },
    { name: "one node", grepInvert: onBoth ? undefined : /@nodes/, use: chromium },
  ],
});
