import { expect, type Locator, type Page, test } from "@playwright/test";
import type { MotionView } from "../lib/services/motions/view-motion.ts";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;
test.beforeAll(async () => {
  test.setTimeout(300_000);
  server = await startServer({ demo: true });
});
test.afterAll(() => server.stop());

const press = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true }).click();

/** Signs a stop from its link, and gives the motion's id. */
async function stopAs(page: Page, person: string, query: string, says: RegExp): Promise<string> {
  await signInAs(page, server, person, `/agents?${query}`);
  const dialog = page.getByRole("dialog");
  await press(dialog, "Sign and stop now");
  await expect(dialog).toContainText(says);
  return (await dialog.getByRole("link", { name: /Open motion/ }).innerText()).split(" ").at(-1) ?? "";
}

async function voteAs(page: Page, people: string[], id: string, choice: string): Promise<void> {
  for (const person of people) {
    await signInAs(page, server, person, `/motions/${id}`);
    const cast = page.waitForResponse(`**/motions/${id}/votes`);
    await press(page, choice);
    expect((await cast).status()).toBe(200);
  }
}

async function propose(page: Page, patch: object, reason = ""): Promise<string> {
  const request = { kind: "amendment", title: "A change", reason, patch };
  const sent = { data: { request }, headers: { origin: server.url } };
  return (await (await page.request.post(`${server.url}/api/dashboard/motions`, sent)).json()).id;
}

test("two people make one stop, and only {} brings the agent back", async ({ page }) => {
  test.slow();
  const first = await stopAs(page, "ada", "stop=agent&agent=on-call", /1 of the 2 approvals/);
  expect(await stopAs(page, "ben", "stop=agent&agent=on-call", /revocation is final/)).toBe(first);
  await expectAccessibleInEveryLook(page, "stop-joined");

  await voteAs(page, ["ada", "cleo"], await propose(page, { agents: { "on-call": { opensTasks: true } } }), "Approve");
  await expect(page.getByText(/Agent on-call stays revoked/)).toBeVisible();
  await signInAs(page, server, "ben", "/agents/on-call");
  await press(page, "Propose bringing it back");
  await press(page.getByRole("dialog"), "Propose");
  await page.waitForURL(/\/motions\/m\d+$/);
  await voteAs(page, ["ada", "cleo"], page.url().split("/").at(-1) ?? "", "Approve");
  await visit(page, `${server.url}/policy?tab=history`);
  await expect(page.getByText("Agent on-call, which was revoked, may act again.")).toBeVisible();
  await expectAccessibleInEveryLook(page, "history-return");
});

test("the browser signs nothing for words that are not the motion's, and shows no masked value", async ({ page }) => {
  await signInAs(page, server, "ben");
  const id = await propose(page, { name: "renamed" }, "It leaked sk-abcdefghijklmnopqrstuvwx today.");
  await page.route(`**/api/dashboard/motions/${id}`, async (route) => {
    const view: MotionView = await (await route.fetch()).json();
    await route.fulfill({ json: { ...view, reason: view.reason?.replace("leaked", "kept") } });
  });
  await signInAs(page, server, "ada", `/motions/${id}`);
  await press(page, "Approve");
  await expect(page.getByText(/not those that the motion's digest covers. Nothing was signed/)).toBeVisible();
  await expectAccessibleInEveryLook(page, "motion-other-words");
  await page.unrouteAll({ behavior: "wait" });
  await voteAs(page, ["ada"], id, "Approve");
  await expect(page.getByText(/It leaked masked:api-key today/)).toBeVisible();
  await signInAs(page, server, "noor");
  expect((await page.request.get(`${server.url}/api/dashboard/motions/${id}/words`)).status()).toBe(403);
});

test("a stop of an observed agent claims no refusal", async ({ page }) => {
  const id = await stopAs(page, "ada", "stop=agent&agent=candidate", /candidate is only observed, so this does NOT/);
  await expect(page.getByRole("dialog")).not.toContainText("refuses");
  await expectAccessibleInEveryLook(page, "stop-observed");
  await visit(page, `${server.url}/motions/${id}`);
  await expect(page.getByText("This stop is recorded, but holds nothing up")).toBeVisible();
});

test("a rejected stop says which other stop still holds the agent", async ({ page }) => {
  test.slow();
  const own = await stopAs(page, "ada", "stop=agent&agent=planner", /The gate now refuses its steps/);
  const all = await stopAs(page, "ada", "stop=all", /candidate.* only observed/);
  await visit(page, `${server.url}/agents/planner`);
  await expect(page.getByText("2 stops suspend this agent.")).toBeVisible();
  await expectAccessibleInEveryLook(page, "agent-two-stops");
  await voteAs(page, ["ben", "cleo"], own, "Reject");
  await expect(page.getByText(`agent planner stays stopped. Stop ${all} still suspends every agent`)).toBeVisible();
  await expectAccessibleInEveryLook(page, "stop-rejected");
});

test("a stop whose last voter has lost their key is decided by a changed vote", async ({ page }) => {
  test.slow();
  const id = await stopAs(page, "ada", "stop=agent&agent=release-bot", /1 of the 2 approvals/);
  await voteAs(page, ["ben"], id, "Reject");
  const patch = { authorities: { cleo: { keys: [] } }, ratification: { selfApproval: true } };
  await voteAs(page, ["ada", "cleo"], await propose(page, patch), "Approve");
  await signInAs(page, server, "ben", `/motions/${id}`);
  await expect(page.getByRole("button", { name: "Reject" })).toBeDisabled();
  await expectAccessibleInEveryLook(page, "stop-no-voter");
  await press(page, "Approve");
  await expect(page.getByText("It revoked its target.")).toBeVisible();
});
