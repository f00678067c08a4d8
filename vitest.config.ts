import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { SHORT_LIVED } from "./tests/support/short-lived.ts";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  // Generous limits: many tests start a real database, and none of them measures time.
  test: {
    include: ["tests/**/*.test.ts"],
    setupFiles: ["tests/support/seed.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    execArgv: [SHORT_LIVED],
    globalSetup: "tests/support/global-setup.ts",
  },
});
