import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { SIGNERS } from "./support/policy.ts";
import { startServer } from "./support/server.ts";
import { signInAs } from "./support/sign-in.ts";

test("a reviewer finds a person, exports their data, erases it, and gets the receipt", async ({ page }) => {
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
    await page.waitForURL(/motions\/m\d+$/);
    await expect(page.getByText("As things stand, it erases 2 trajectories")).toBeVisible();
    await expect(page.getByRole("link", { name: "refund-2" })).toBeVisible();
    await expect(page.getByRole("main")).not.toContainText(subject);

    const id = page.url().split("/").at(-1);
    const { digest } = await server.api<{ digest: string }>(`/api/v1/motions/${id}`);
    for (const authority of ["ada", "ben"] as const) {
      const signature = SIGNERS[authority].sign(voteMessage(digest, "approve"));
      await server.api(`/api/v1/motions/${id}/votes`, { authority, vote: "approve", signature });
    }
    const receipt = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download the receipt" }).click();
    expect(await readFile(await (await receipt).path(), "utf8")).toContain("Every trajectory of one person: 2");

    const action = { type: "task", goal: "Refund another lamp.", subject };
    await server.api("/api/v1/actions", { id: "task", agent: "planner", trajectory: "refund-3", action });
    await page.getByRole("link", { name: "Subjects", exact: true }).click();
    await page.getByLabel("Their reference").fill(subject);
    await page.getByLabel("Reason").fill("Dispute 17");
    await page.getByRole("button", { name: "Look up" }).click();
    await page.getByRole("button", { name: "Place a hold" }).click();
    await page.getByRole("dialog").getByLabel("Reason").fill("Dispute 17");
    await page.getByRole("button", { name: "Place the hold" }).click();
    await expect(page.getByText(/^Hold h\d+ stops this erasure/)).toBeVisible();
    expect(addresses.join()).not.toContain(subject);
  } finally {
    await server.stop();
  }
});
