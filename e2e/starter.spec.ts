import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { parse } from "yaml";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { expectAccessible } from "./support/accessible.ts";
import { BASE_POLICY, SIGNERS } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const earlier = parse(readFileSync("tests/motions/earlier-starter.policy.yaml", "utf8"));
const ours = { text: "Our own rule for CI.", forbid: 'touches(effect.write, "ci/**")' };

let server: TestServer;
test.beforeAll(async () => {
  const agents = { planner: { ...BASE_POLICY.agents!.planner!, role: "coder" } };
  server = await startServer({ policy: { ...earlier, agents, rules: { ...earlier.rules, "review-ci": ours } } });
});
test.afterAll(() => server.stop());

test("a ledger on the earlier starter takes today's from the Policy page, and keeps its own rule", async ({ page }) => {
  await signInAs(page, server, "ada", "/policy");
  await expect(page.getByText(/^Left alone/)).toContainText("rules.review-ci");
  await page.getByRole("link", { name: "Review the draft" }).click();
  await expect(page.getByText(/without asking, if it runs confined/)).toBeVisible();
  await page.getByRole("button", { name: "Propose", exact: true }).click();
  await page.waitForURL(/\/motions\/m\d+$/);
  const motion = `/api/v1/motions/${page.url().split("/").at(-1)}`;
  const { digest } = await server.api<{ digest: string }>(motion);
  const signature = SIGNERS.ada.sign(voteMessage(digest, "approve"));
  await server.api(`${motion}/votes`, { authority: "ada", vote: "approve", signature });

  await visit(page, `${server.url}/policy`);
  await expect(page.locator("#rule-review-ci")).toContainText(ours.text);
  await expectAccessible(page);
  await expect(page.getByText("There is a newer starter policy")).toHaveCount(0);

  // A long list is folded until it is asked for, or searched.
  const credentials = page.locator("#rule-keep-credentials");
  await expect(credentials).not.toContainText("/etc/shadow");
  await credentials
    .getByRole("button", { name: /and \d+ more/ })
    .first()
    .click();
  await expect(credentials).toContainText("/etc/shadow");
  await credentials.getByRole("button", { name: "Show fewer" }).click();
  await page.getByLabel("Filter the rules").fill("shadow");
  await expect(credentials).toContainText("/etc/shadow");
});
