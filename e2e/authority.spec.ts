import { expect, type Locator, type Page, test } from "@playwright/test";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, signerFromPem } from "../lib/core/crypto/signature.ts";
import { Holdfast } from "../lib/sdk/holdfast.ts";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { SIGNERS } from "./support/policy.ts";
import { withAuthenticator } from "./support/passkey.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const press = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true }).click();
const rowOf = (page: Page, name: string) =>
  page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });

async function motionOpened(page: Page): Promise<string> {
  await page.waitForURL(/\/motions\/m\d+$/);
  return page.url().split("/").at(-1) ?? "";
}

test.describe("an authority in the demo", () => {
  let server: TestServer;
  test.beforeAll(async () => {
    test.setTimeout(300_000);
    server = await startServer({ demo: true });
  });
  test.afterAll(() => server.stop());

  test("reads the policy, its history and how often each rule fires", async ({ page }) => {
    await signInAs(page, server, "ada", "/policy");
    await expect(page.locator("#rule-no-wipe")).toContainText("Never fired");
    await expectAccessibleInEveryLook(page, "policy");
    const shown = {
      Roles: "engineering",
      Labels: "reidentify",
      Ratification: "Self-approval",
      YAML: "name: example-co",
      History: /Ratified by Ada.* and Cleo/,
    };
    for (const [tab, text] of Object.entries(shown)) {
      await page.getByRole("tab", { name: tab }).click();
      await expect(page.getByRole("tabpanel")).toContainText(text);
      await expectAccessibleInEveryLook(page, `policy-${tab.toLowerCase()}`);
    }
    await page.getByRole("tab", { name: "Rules" }).click();
    await page.locator("#rule-keep-tests").getByRole("link", { name: /Fired/ }).click();
    await expect(page).toHaveURL(/\/steps\?rule=keep-tests$/);
  });

  test("sees the agents and people, and proposes enforcing after a trial run", async ({ page }) => {
    await signInAs(page, server, "ada", "/people");
    await expect(rowOf(page, "ada")).toBeVisible();
    await expectAccessibleInEveryLook(page, "people");
    await visit(page, `${server.url}/connect`);
    await expect(page.getByText(/trajectories so far/)).toBeVisible();
    await expectAccessibleInEveryLook(page, "connect");
    await visit(page, `${server.url}/agents/claims-analyst`);
    await expect(page.getByText("1 fork")).toBeVisible();
    await expectAccessibleInEveryLook(page, "agent-forked");
    await visit(page, `${server.url}/agents`);
    await expect(rowOf(page, "candidate")).toContainText("Trial run");
    await expectAccessibleInEveryLook(page, "agents");
    await page.getByRole("link", { name: "candidate" }).click();
    await expect(page.getByText("This agent is only observed, so it cannot be stopped here.")).toBeVisible();
    await expect(page.getByText(/Would have been blocked.*keep-tests/)).toBeVisible();
    await expectAccessibleInEveryLook(page, "agent-trial");
    await press(page, "Propose enforcing");
    await press(page.getByRole("dialog"), "Propose");
    await motionOpened(page);
    await expect(page.getByText(/candidate is no longer only observed/)).toBeVisible();
  });

  test("finds the cheat, and makes a motion of a repair in one click", async ({ page }) => {
    await signInAs(page, server, "ada", "/learning");
    await expect(page.getByRole("row", { name: /shortcut/ })).toContainText("fails scope");
    await expect(page.getByText("Rewarded by the advantage")).toBeVisible();
    await expect(page.getByText(/^Covered /)).toBeVisible();
    await expectAccessibleInEveryLook(page, "learning");
    await page.getByRole("link", { name: /shortcut: utility 1.00, not admissible/ }).click();
    await expect(page).toHaveURL(/\/trajectories\/rollouts-\d+-shortcut/);

    await visit(page, `${server.url}/learning`);
    await page.getByRole("button", { name: /Always granted/ }).click();
    await expect(page.getByText(/Would admit [1-9]\d* blocked or escalated step/)).toBeVisible();
    await expectAccessibleInEveryLook(page, "learning-repair");
    await press(page, "Propose this amendment");
    const motion = await motionOpened(page);
    await visit(page, `${server.url}/learning`);
    await expect(page.getByText(`proposed as ${motion}`)).toBeVisible();
  });

  test("stops a grant, an agent and then everything", async ({ page }) => {
    async function signAndStop(): Promise<void> {
      await press(page.getByRole("dialog"), "Sign and stop now");
      await expect(page.getByRole("dialog")).toContainText(/The gate now refuses (its|the) steps/);
      await press(page.getByRole("dialog"), "Done");
    }
    await signInAs(page, server, "ada", "/agents/writer");
    await press(page, "Stop this grant");
    await page.waitForURL(/stop=grant/);
    await visit(page, `${server.url}/agents${new URL(page.url()).search}`);
    await expect(page.getByRole("dialog")).toContainText(/Stop grant to-writer of trajectory refund-\d+/);
    await expectAccessible(page);
    await signAndStop();
    await expect(page.getByText(/A stop suspends grant to-writer/)).toBeVisible();

    await press(rowOf(page, "planner"), "Stop");
    await signAndStop();
    await expect(rowOf(page, "planner")).toContainText("Suspended");
    await expect(rowOf(page, "on-call")).toContainText("Active");
    await press(page, "Stop everything");
    await signAndStop();
    await expect(rowOf(page, "on-call")).toContainText("Suspended");
  });
});

test.describe("simple changes through a form", () => {
  let server: TestServer;
  test.beforeAll(async () => void (server = await startServer()));
  test.afterAll(() => server.stop());

  async function ratify(id: string): Promise<void> {
    const { digest } = await server.api<{ digest: string }>(`/api/v1/motions/${id}`);
    for (const authority of ["ben", "cy"] as const) {
      const signature = SIGNERS[authority].sign(voteMessage(digest, "approve"));
      await server.api(`/api/v1/motions/${id}/votes`, { authority, vote: "approve", signature });
    }
  }

  async function proposeAndRatify(page: Page, backTo: string): Promise<void> {
    await press(page.getByRole("dialog"), "Propose");
    await ratify(await motionOpened(page));
    await visit(page, server.url + backTo);
  }

  test("a new agent's token never leaves the browser, and works once ratified", async ({ page }) => {
    const sent: string[] = [];
    page.on("request", (request) => sent.push(`${request.url()} ${request.postData()}`));
    await signInAs(page, server, "ada", "/agents");
    await press(page, "Add an agent");
    await page.getByLabel("Id", { exact: true }).fill("planner");
    await expect(page.getByText("The policy already lists that id.")).toBeVisible();
    await page.getByLabel("Id", { exact: true }).fill("ci:bot@1");
    await expect(page.getByText("Widens authority")).toBeVisible();
    await expectAccessibleInEveryLook(page, "agent-add");
    await press(page.getByRole("dialog"), "Propose");
    const token = await page.getByText(/^holdfast_[0-9a-f]{64}$/).innerText();
    const key = await page.getByText(/^-----BEGIN PRIVATE KEY-----/).innerText();
    await expectAccessibleInEveryLook(page, "agent-token");
    for (let count = 0; count < 3; count++) await page.keyboard.press("Escape");
    await page.mouse.click(5, 5);
    await expect(page.getByText(token, { exact: true })).toBeVisible();
    await expect(server.api("/api/v1/policy", undefined, token)).rejects.toThrow("401");
    await page.getByRole("link", { name: /Open motion/ }).click();
    await ratify(await motionOpened(page));
    const task = (trajectory: string) => ({
      id: "task",
      agent: "ci:bot@1",
      trajectory,
      action: { type: "task", goal: "Build." },
    });
    expect(await server.api("/api/v1/actions", task("one"), token)).toMatchObject({ verdict: "admit" });
    const signed = await new Holdfast({ url: server.url, token, key }).openTask({ goal: "Build." });
    expect(sent.join("\n")).not.toContain(token);
    expect(sent.join("\n")).not.toContain(key.split("-----")[2]);
    await visit(page, `${server.url}/trajectories/${signed.trajectory}`);
    await expect(page.getByText("ci:bot@1 signed 1 step")).toBeVisible();
    await expect(page.getByText("not signed by an agent")).toBeHidden();
    await expectAccessibleInEveryLook(page, "trajectory-signed");

    const stop = { kind: "revocation", title: "Stop it", reason: "", target: { agent: "ci:bot@1" } };
    await ratify((await server.api<{ id: string }>("/api/v1/motions", stop)).id);
    await visit(page, `${server.url}/agents`);
    await page.getByRole("link", { name: "ci:bot@1" }).click();
    await expect(page.getByText("This agent is revoked.")).toBeVisible();
    await expectAccessibleInEveryLook(page, "agent-revoked");
    await press(page, "Propose bringing it back");
    await proposeAndRatify(page, "/agents");
    expect(await server.api("/api/v1/actions", task("two"), token)).toMatchObject({ verdict: "admit" });
  });

  test("people and keys are added and removed", async ({ page }) => {
    await withAuthenticator(page);
    await signInAs(page, server, "ada", "/people");
    await expect(rowOf(page, "Ada")).toContainText("Password");
    await press(page, "Add a person");
    await page.getByLabel("Id", { exact: true }).fill("dee");
    await page.getByLabel("Name", { exact: true }).fill("Dee");
    await page.getByLabel("Access").selectOption("authority");
    await page.getByLabel("Public key").fill(signerFromPem(generatePrivateKeyPem()).publicKey);
    await expect(page.getByText("Widens authority")).toBeVisible();
    await expectAccessibleInEveryLook(page, "person-add");
    await proposeAndRatify(page, "/people");
    await expect(rowOf(page, "Dee")).toContainText("Cannot sign in");

    await press(page, "Add a key for Ada");
    await press(page, "Create a passkey");
    await expect(page.getByLabel("Public key")).toHaveValue(/^passkey:/);
    await proposeAndRatify(page, "/people");
    await page
      .getByRole("button", { name: /Remove the key .* of Ada/ })
      .first()
      .click();
    await proposeAndRatify(page, "/people");
    await press(page, "Remove Vera");
    await proposeAndRatify(page, "/people");
    const { policy } = await server.api<{ policy: object }>("/api/v1/policy");
    expect(policy).toHaveProperty("authorities.ada.keys", [expect.stringMatching(/^passkey:/)]);
    expect(policy).not.toHaveProperty("people.vera");
  });

  test("an auditor sees the pages and none of the controls", async ({ page }) => {
    await signInAs(page, server, "ivo", "/agents?stop=all");
    await expect(rowOf(page, "planner")).toBeVisible();
    await expect(page.getByText("You cannot stop this.")).toBeVisible();
    await expect(page.getByRole("main").getByRole("button", { name: /Stop|Add/ })).toHaveCount(0);
    await visit(page, `${server.url}/learning`);
    await expect(page.getByText("Nothing to suggest")).toBeVisible();
    await expectAccessibleInEveryLook(page, "learning-empty");
  });
});
