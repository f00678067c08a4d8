import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

test("a reviewer holds a trajectory, and retention erases only the other", async ({ page }) => {
  for (const trajectory of ["held", "free"]) {
    const action = { type: "task", goal: `Refund the ${trajectory} order.` };
    await server.api("/api/v1/actions", { id: "task", agent: "planner", trajectory, action });
  }
  await signInAs(page, server, "noor", "/trajectories/held");
  await page.getByRole("button", { name: "Place a hold" }).click();
  await page.getByLabel("Reason").fill("Dispute 17");
  await page.getByRole("button", { name: "Place the hold" }).click();
  await expect(page.getByText(/^Hold h\d+ keeps it from being erased/)).toBeVisible();

  const erasure = { kind: "erasure", trajectory: "held", title: "Erase it", reason: "" };
  await visit(page, `${server.url}/motions/${(await server.api("/api/v1/motions", erasure)).id}`);
  await expect(page.getByRole("status").filter({ hasText: "It cannot be ratified now" })).toContainText("Dispute 17");
  await expect(page.getByText("stops this erasure")).toHaveCount(1);

  await server.amend({ retention: { max: "1s" } });
  await visit(page, `${server.url}/retention`);
  await expect(page.getByRole("listitem").filter({ hasText: "by retention" })).toHaveText(/^free/);
  await expectAccessibleInEveryLook(page, "retention");
  await page.getByRole("button", { name: "Propose release" }).click();
  await page.getByRole("button", { name: "Propose", exact: true }).click();
  await expect(page.getByText("As things stand, it erases 1 trajectory at once, for good.")).toBeVisible();

  await visit(page, `${server.url}/trajectories/free`);
  await expect(page.getByRole("status").filter({ hasText: "Its content is gone." })).toContainText(
    "Retention erased it",
  );
});
