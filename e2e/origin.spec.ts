import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;
test.beforeAll(async () => void (server = await startServer({ demo: true })));
test.afterAll(() => server.stop());

test("a reviewer finds a person's conversation in a project, and sees who has gone silent", async ({ page }) => {
  await signInAs(page, server, "noor", "/trajectories");
  await page.getByLabel("Person", { exact: true }).selectOption({ label: "Ada Example" });
  await page.getByLabel("Project", { exact: true }).selectOption("github.com/example/shop");
  const rows = page.locator('a[href^="/trajectories/"]');
  await expect(rows).toHaveText([/Checkout times out.*Ada Example.*fix\/checkout-timeout.*Ended/]);

  await rows.click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("with the key masked:api-key");
  await page.getByRole("button", { name: /Latest of 2 prompts/ }).click();
  await expect(page.getByRole("region", { name: "Selected step" })).toContainText("Now retry once");
  expect(await page.content()).not.toContain("sk-EXAMPLE");
  await expectAccessibleInEveryLook(page, "conversation");

  await visit(page, `${server.url}/agents`);
  await expect(page.getByText(/gone silent: .*ben-laptop/)).toBeVisible();
  await expect(page.getByRole("row", { name: /ben-laptop/ })).toContainText("Silent");
  await expect(page.getByRole("row", { name: /ada-laptop/ })).toContainText("Active");
});
