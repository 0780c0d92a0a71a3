import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/chromium.ts";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  reporter: "line",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { launchOptions, viewport: { width: 1440, height: 900 }, serviceWorkers: "block" },
});
