import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { AGENT_TOKEN } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs } from "./support/sign-in.ts";

let server: TestServer;
test.beforeAll(async () => void (server = await startServer()));
test.afterAll(() => server.stop());

test("an empty dashboard shows the lines to paste, and turns to the first trajectory", async ({ page }) => {
  await signInAs(page, server, "ada");
  await page.getByRole("main").locator('a[href="/connect"]').first().click();
  await expect(page.getByText("Waiting for the first trajectory")).toBeVisible();
  await expectAccessibleInEveryLook(page, "connect-empty");
  for (const name of ["Claude Code", "Codex", "MCP", "SDK", "OpenTelemetry", "Git", "Any language"]) {
    await page.getByRole("tab", { name }).click();
    await expect(page.getByRole("tab", { name })).toHaveAttribute("aria-selected", "true");
    await expect(page.getByRole("tabpanel")).toContainText(server.url);
  }
  await expectAccessible(page);

  const pasted = await page
    .getByRole("tabpanel")
    .getByText(/^curl /)
    .innerText();
  const env = { PATH: process.env.PATH, HOLDFAST_TOKEN: AGENT_TOKEN } as unknown as NodeJS.ProcessEnv;
  const { stdout } = await promisify(execFile)("sh", ["-c", pasted], { env });
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "admit" });
  await expect(page).toHaveURL(/\/trajectories\/first-task/);
  await expect(page.getByText("Say hello.").first()).toBeVisible();
});
