import { defineConfig } from "vitest/config";

const patience = 45_000;

export default defineConfig({
  test: { testTimeout: patience, hookTimeout: patience, expect: { poll: { timeout: patience } } },
});
