import { expect, test } from "@playwright/test";
import { openDatabase } from "../lib/ledger/database/open.ts";
import { copyOf } from "../tests/support/rows.ts";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;
test.beforeAll(async () => void (server = await startServer({ demo: true })));
test.afterAll(() => server.stop());

test("a rollback halts the gate on every page, and two people resume it", async ({ page }) => {
  const health = async () => (await (await fetch(`${server.url}/healthz`)).json()).error?.cause ?? "well";
  const database = await openDatabase({ dataDir: server.dataDir });
  const putBack = await copyOf(database);
  await signInAs(page, server, "ada", "/agents/support-desk");
  await page.getByRole("button", { name: /^Stop/ }).first().click();
  await page.getByRole("dialog").getByRole("button", { name: /stop/i }).click();
  await expect(page.getByText("Suspended").first()).toBeVisible();
  await page.goto("about:blank");
  await putBack();
  await database.commit("SELECT", []).finally(() => database.close());
  await expect.poll(health, { timeout: 60_000 }).toBe("rollback");

  const banner = page.getByRole("alert").filter({ hasText: "The gate is halted" });
  for (const path of ["/review", "/evidence", "/policy", "/"]) {
    await visit(page, server.url + path);
    await expect(banner).toContainText(/The database went back[^]*the stop or removal of support-desk/);
  }
  await expect(page.getByText("In doubt: the gate is halted")).toBeVisible();
  await expectAccessibleInEveryLook(page, "halted");
  await banner.getByRole("button", { name: "Propose a recovery" }).click();
  await expect(page.getByText(/Agent support-desk, which was stopped/)).toBeVisible();
  await expectAccessibleInEveryLook(page, "motion-recovery");
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("button", { name: "Switch to Ben Example" }).click();
  await expect(page.getByText("Your approval ratifies it")).toBeVisible();
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(banner).toHaveCount(0);
  expect(await health()).toBe("well");
  await visit(page, `${server.url}/agents/support-desk`);
  await expect(page.getByText("Revoked").first()).toBeVisible();
  await expectAccessibleInEveryLook(page, "agent-revoked-by-recovery");
});
