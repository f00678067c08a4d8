// `npm run screenshots`: takes the pictures in docs/images from the demo.
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import config from "../playwright.config.ts";
import { startServer } from "./support/server.ts";
import { signInAs } from "./support/sign-in.ts";

const server = await startServer({ demo: true });
const browser = await chromium.launch(config.use.launchOptions);
const viewport = { width: 1360, height: 1100 };
const page = await browser.newPage({ viewport, timezoneId: "UTC" });
page.setDefaultTimeout(120_000);

async function shoot(name, ready) {
  await ready.first().waitFor();
  await expect(page.locator("[data-loading]")).toHaveCount(0, { timeout: 120_000 });
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(import.meta.dirname, `../docs/images/${name}.png`), caret: "initial" });
}

try {
  await signInAs(page, server, "noor");
  await shoot("overview", page.locator(".recharts-bar-rectangle path"));
  await signInAs(page, server, "noor", "/review");
  await shoot("review", page.getByRole("region", { name: "Selected group" }).getByRole("link"));

  await signInAs(page, server, "ada", "/motions");
  await page.getByRole("link", { name: "Raise the refund limit" }).click();
  await shoot("amendment", page.getByRole("heading", { name: /Would admit [1-9]/ }));
  await signInAs(page, server, "omar", "/requests");
  await page.getByRole("link", { name: "mise migrate --reset local" }).click();
  await page.getByLabel("For this agent in this project").check();
  await shoot("exception", page.getByRole("region", { name: "What it covers" }));

  await signInAs(page, server, "noor", "/trajectories?q=bugfix&finding=prevented");
  await page.locator('a[href^="/trajectories/bugfix"]').first().click();
  // The lifelines are below the steps.
  await page.setViewportSize({ ...viewport, height: 1440 });
  await shoot("trajectory", page.getByRole("link", { name: "Why, in full" }));
  await page.setViewportSize(viewport);
  await page.getByRole("link", { name: "Why, in full" }).click();
  await shoot("step", page.getByRole("list", { name: "Proofs" }));

  await signInAs(page, server, "ivo", "/evidence");
  await shoot("evidence", page.getByRole("heading", { name: /Export/ }));
} finally {
  await browser.close();
  await server.stop();
}
