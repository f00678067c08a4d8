import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

test("a reviewer of one team sees its part of a trajectory, and is told so", async ({ page }) => {
  const server = await startServer({ demo: true });
  try {
    await signInAs(page, server, "sam", "/trajectories");
    await expect(page.getByRole("region", { name: "Notices" })).toContainText("You see only the agents of support");
    await expect(page.getByRole("main")).toContainText("support-desk");
    await expect(page.getByRole("main")).not.toContainText("planner");

    await page
      .getByRole("link", { name: /You cannot see its task/ })
      .first()
      .click();
    await expect(page.getByText(/You see \d+ of \d+ steps/)).toBeVisible();
    await page
      .getByRole("option", { name: /A step that you cannot see/ })
      .first()
      .click();
    await expect(page.getByRole("region", { name: "Selected step" })).toContainText("You cannot see this step");
    expect(await page.content()).not.toContain("Ship build");
    await expectAccessibleInEveryLook(page, "trajectory-in-part");

    await visit(page, `${server.url}/agents`);
    await expect(page.getByRole("row", { name: /support-desk/ })).toBeVisible();
    expect((await page.request.get(`${server.url}/api/dashboard/agents/planner`)).status()).toBe(404);
  } finally {
    await server.stop();
  }
});
