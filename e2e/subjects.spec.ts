import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer } from "./support/server.ts";
import { signInAs } from "./support/sign-in.ts";

test("a reviewer finds a person, exports their data, and proposes to erase it", async ({ page }) => {
  const server = await startServer({});
  const subject = "customer-58213";
  try {
    for (const trajectory of ["refund-1", "refund-2"]) {
      const action = { type: "task", goal: `Refund ${subject} for a lamp.`, subject };
      await server.api("/api/v1/actions", { id: "task", agent: "planner", trajectory, action });
    }
    const addresses: string[] = [];
    page.on("request", (request) => addresses.push(request.url()));
    await signInAs(page, server, "noor", "/subjects");
    await page.getByLabel("Their reference").fill(subject);
    await page.getByLabel("Reason").fill("Request 2031");
    await page.getByRole("button", { name: "Look up" }).click();
    await expect(page.getByText("Found 2 trajectories")).toBeVisible();
    await expectAccessibleInEveryLook(page, "subjects");

    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download to read" }).click();
    expect(await readFile(await (await saving).path(), "utf8")).toContain(`Refund ${subject} for a lamp.`);

    await page.getByRole("button", { name: "Propose erasure" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Propose" }).click();
    await expect(page.getByText("As things stand, it erases 2 trajectories")).toBeVisible();
    await expect(page.getByRole("link", { name: "refund-2" })).toBeVisible();
    await expect(page.getByRole("main")).not.toContainText(subject);
    expect(addresses.join()).not.toContain(subject);
  } finally {
    await server.stop();
  }
});
