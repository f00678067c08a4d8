import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { runCliAsync } from "../tests/support/cli.ts";
import { eventOf, SIGNERS as AGENT_SIGNERS, signedBatch } from "../tests/support/ledger.ts";
import { BASE_POLICY, SIGNERS } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;
test.afterAll(() => server.stop());
test.beforeAll(async () => {
  const planner = { ...BASE_POLICY.agents!.planner!, owner: "cy", keys: [AGENT_SIGNERS.planner.publicKey] };
  server = await startServer({ policy: { agents: { planner } } });
});

test("signed events come in, show on screen, lead to a ratified amendment, and verify offline", async ({ page }) => {
  const events = [eventOf("task", { type: "task", goal: "Write the guide." })];
  async function write(id: string) {
    events.push(eventOf(id, { type: "file.write", path: "docs/guide.md" }));
    const { decisions } = await server.api(
      "/api/v1/events",
      signedBatch({ agent: "planner", trajectory: "guide", events }),
    );
    return decisions.at(-1).verdict;
  }
  expect(await write("before")).toBe("block");

  await signInAs(page, server, "ada");
  await expect(page.getByRole("link", { name: /^Realised violations\s*1\b/ })).toBeVisible();
  await visit(page, `${server.url}/trajectories`);
  await page.locator('a[href^="/trajectories/guide"]').first().click();
  await expect(page.getByRole("link", { name: "Chain verified" })).toBeVisible();
  const steps = page.getByRole("listbox", { name: "Steps" }).getByRole("option");
  await expect(steps.nth(1)).toContainText("Authority drift starts");
  await steps.nth(1).click();
  await page.getByRole("link", { name: "Why, in full" }).click();
  await expect(page.getByRole("region", { name: "The answer" })).toContainText("outside the scope of role lead");

  const patch = { roles: { lead: { scope: { write: ["src/**", "docs/**"] } } } };
  const motion = await server.api("/api/v1/motions", {
    kind: "amendment",
    title: "Let me write docs",
    reason: "The guide.",
    patch,
  });
  const signature = (authority) => SIGNERS[authority].sign(voteMessage(motion.digest, "approve"));
  const vote = (authority) =>
    server.api(`/api/v1/motions/${motion.id}/votes`, { authority, vote: "approve", signature: signature(authority) });
  await expect(vote("cy")).rejects.toThrow(/not_eligible/);
  await vote("ada");
  await vote("ben");
  expect(await write("after")).toBe("admit");
  await visit(page, `${server.url}/motions/${motion.id}`);
  await expect(page.getByText("It made version 2 of the policy")).toBeVisible();
  await expect(page.getByRole("main")).toContainText(/Ada[^]*Ben/);

  const bundle = join(server.dataDir, "bundle.jsonl");
  const verify = async () =>
    (await runCliAsync(["verify", bundle, "--key", join(server.dataDir, "verifier.key")])).status;
  await server.cli("export", "--out", bundle);
  expect(await verify()).toBe(0);
  writeFileSync(bundle, readFileSync(bundle, "utf8").replace('"verdict":"block"', '"verdict":"admit"'));
  expect(await verify()).toBe(1);
});
