import { expect, test } from "@playwright/test";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { newPasskey, withAuthenticator } from "./support/passkey.ts";
import { BASE_POLICY, SIGNERS } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;

test.describe("in the demo", () => {
  test.beforeAll(async () => void (server = await startServer({ demo: true })));
  test.afterAll(() => server.stop());

  test("a newcomer ratifies an agent's amendment as two people", async ({ page }) => {
    await signInAs(page, server, "ada", "/motions");
    await expect(page.getByRole("heading", { name: /Needs your vote/ })).toBeVisible();
    await expectAccessibleInEveryLook(page, "motions");
    await page.getByRole("link", { name: "Raise the refund limit" }).click();
    await expect(page.getByText(/Cleo Example owns support-desk/)).toBeVisible();
    await expect(page.getByRole("heading", { name: /Would admit [1-9]/ })).toBeVisible();
    await page.getByLabel("Add a comment").fill("Finance agrees <b>today</b>.");
    await page.getByRole("button", { name: "Comment" }).click();
    await expect(page.getByRole("article")).toContainText("Finance agrees <b>today</b>.");
    await expectAccessibleInEveryLook(page, "motion-open");

    await page.getByRole("button", { name: "Approve" }).click();
    await page.getByRole("button", { name: "Switch to Ben Example" }).click();
    await expect(page.getByText("Your approval ratifies it")).toBeVisible();
    await page.getByRole("button", { name: "Approve" }).click();
    await expect(page.getByText(/It made version \d+ of the policy/)).toBeVisible();
    await expectAccessibleInEveryLook(page, "motion-ratified");
  });

  test("the demo's approver has a standing approval behind him, and approves a request", async ({ page }) => {
    await signInAs(page, server, "omar", "/requests");
    await expect(page.getByText("Given by Omar Example · used 2 times")).toBeVisible();
    await expectAccessibleInEveryLook(page, "requests-demo");
    await page.getByRole("link", { name: "mise migrate --reset local" }).click();
    await expect(page.getByText("It has asked once before: 1 refused.")).toBeVisible();
    await expectAccessibleInEveryLook(page, "request-demo");
    await page.getByRole("button", { name: "Approve once" }).click();
    await expect(page.getByText("The agent has not used it yet")).toBeVisible();
  });
});

test.describe("with key files", () => {
  const passkey = newPasskey();
  const authorities = { ...BASE_POLICY.authorities, cy: { name: "Cy", keys: [passkey.key] } };
  test.beforeAll(async () => void (server = await startServer({ policy: { authorities } })));
  test.afterAll(() => server.stop());

  async function blockedWrite(trajectory: string): Promise<number> {
    const step = { agent: "planner", trajectory };
    const { state } = await server.api("/api/v1/actions", {
      ...step,
      id: "task",
      action: { type: "task", goal: "Fix it." },
    });
    const action = { type: "file.write", path: "docs/guide.md" };
    return (await server.api<{ index: number }>("/api/v1/actions", { ...step, id: "write", state, action })).index;
  }

  test("a false alarm becomes an amendment, which is superseded, proposed again and withdrawn", async ({ page }) => {
    const index = await blockedWrite("guide");
    await signInAs(page, server, "noor", `/motions/new?step=${index}`);
    await expect(page.getByText("Role lead may also write docs/guide.md.")).toBeVisible();
    await expect(page.getByRole("heading", { name: "Would admit 1 blocked or escalated step" })).toBeVisible();
    await expect(page.getByText("Covered 2 of 2 recorded steps")).toBeVisible();
    await expectAccessibleInEveryLook(page, "motion-new");
    await page.getByRole("button", { name: "Propose" }).click();
    await expect(page.getByRole("heading", { name: "Cited steps" })).toBeVisible();
    await expect(page.getByText("Only authorities vote.")).toBeVisible();

    await server.amend({ name: "renamed" });
    await page.getByRole("button", { name: "Propose again" }).click();
    await expect(page.getByRole("heading", { name: "0 of 2 approved" })).toBeVisible();
    await page.getByRole("button", { name: "Withdraw" }).click();
    await page.getByRole("button", { name: "Withdraw it" }).click();
    await expect(page.getByText("Its proposer withdrew it")).toBeVisible();
  });

  test("the editor names a problem's line, and will not propose over a newer policy", async ({ page }) => {
    const patch = JSON.stringify({ rules: { quiet: { text: "No logs.", forbid: '"log" in effect.tell' } } });
    await signInAs(page, server, "noor", `/motions/new?${new URLSearchParams({ patch, title: "Keep quiet" })}`);
    const [editor, propose] = [page.getByLabel("The policy, as YAML"), page.getByRole("button", { name: "Propose" })];
    await expect(page.getByText("Narrows authority")).toBeVisible();
    const text = await editor.inputValue();
    await editor.fill(`${text}rulez: {}\n`);
    await expect(page.getByRole("button", { name: `Line ${text.split("\n").length}: rulez` })).toBeVisible();
    await expect(propose).toBeDisabled();
    await editor.fill(text);
    await expect(propose).toBeEnabled();

    await server.amend({ people: { zed: { access: "viewer" } } });
    await expect(propose).toBeDisabled();
    await page.getByRole("button", { name: "Move my edit onto it" }).click();
    await expect(editor).toHaveValue(/zed:[^]*quiet:/);
    await propose.click();
    await expect(page.getByRole("heading", { name: "Keep quiet" })).toBeVisible();
  });

  test("a draft waits for its author, and moves onto a newer policy without undoing it", async ({ page }) => {
    const editor = page.getByLabel("The policy, as YAML");
    await signInAs(page, server, "noor", "/motions/new");
    await editor.fill((await editor.inputValue()).replace("run: [pytest]", "run: [pytest, ruff]"));
    await page.getByRole("textbox", { name: "Title" }).fill("Allow ruff");
    await page.getByRole("link", { name: "Motions" }).first().click();
    await server.amend({ roles: { lead: { scope: { run: ["pytest", "mypy"] } } } });
    await signInAs(page, server, "ada", "/motions/new");
    await expect(editor).toHaveValue(/run: \[pytest, mypy\]/);

    await signInAs(page, server, "noor", "/motions/new?patch={}");
    await page.getByRole("link", { name: "Allow ruff" }).click();
    await expect(page.getByText("This is the draft that you left here")).toBeVisible();
    await expectAccessibleInEveryLook(page, "motion-draft");
    await page.getByRole("button", { name: "Move my edit onto it" }).click();
    await expect(editor).toHaveValue(/run: \[pytest, mypy, ruff\]/);
    await page.getByRole("button", { name: "Propose" }).click();
    await expect(page.getByRole("heading", { name: "Allow ruff" })).toBeVisible();

    await visit(page, `${server.url}/motions/new`);
    await expect(editor).toHaveValue(/run: \[pytest, mypy\]/);
    await editor.fill("not: [finished");
    await page.reload();
    await expect(editor).toHaveValue("not: [finished");
    await page.getByRole("button", { name: "Discard it" }).click();
    await expect(editor).toHaveValue(/run: \[pytest, mypy\]/);
  });

  test("an old copy that is pasted in must be confirmed, and a refusal comes into view", async ({ page }) => {
    const [editor, propose] = [page.getByLabel("The policy, as YAML"), page.getByRole("button", { name: "Propose" })];
    await signInAs(page, server, "noor", "/motions/new");
    const old = await editor.inputValue();
    await server.amend({ people: { late: { access: "viewer" } } });
    await page.reload();
    await editor.fill(old.replace(/^name: .*/, "name: pasted"));
    await expect(page.getByText(/added people\.late/)).toBeVisible();
    await expect(propose).toBeDisabled();
    await expectAccessibleInEveryLook(page, "motion-behind");
    await page.getByLabel("I mean to undo this").check();
    await expect(propose).toBeEnabled();
    await page.getByRole("button", { name: "Keep those changes" }).click();
    await expect(editor).toHaveValue(/name: pasted[^]*late:/);
    await expect(page.getByLabel("I mean to undo this")).toBeHidden();

    await page.setViewportSize({ width: 390, height: 420 });
    const error = { code: "busy", message: "The gate said no." };
    await page.route("**/api/dashboard/motions", (route) => route.fulfill({ status: 429, json: { error } }));
    const title = page.getByRole("textbox", { name: "Title" });
    await title.fill("Rename");
    await title.evaluate((field) => field.scrollIntoView({ block: "end" }));
    await title.press("Enter");
    await expect(page.getByText(error.message)).toBeInViewport({ ratio: 1 });

    await visit(page, `${server.url}/agents`);
    await page.getByRole("button", { name: "Add an agent" }).click();
    await page.getByLabel("Id", { exact: true }).fill("refused");
    await page.keyboard.press("Enter");
    await expect(page.getByText(error.message)).toBeInViewport({ ratio: 1 });
  });

  test("an agent is added although another was ratified meanwhile, and keeps its vote through a third", async ({
    page,
  }) => {
    await signInAs(page, server, "noor", "/agents");
    await page.getByRole("button", { name: "Add an agent" }).click();
    await page.getByLabel("Id", { exact: true }).fill("second");
    await page.route("**/api/dashboard/motions", async (route) => {
      await server.amend({ agents: { first: { role: "lead" } } });
      await route.continue();
    });
    await page.getByRole("dialog").getByRole("button", { name: "Propose" }).click();
    await page.getByRole("link", { name: /Open motion/ }).click();
    await page.waitForURL(/\/motions\/m\d+$/);
    const { id, digest } = await server.api<{ id: string; digest: string }>(`/api/v1${new URL(page.url()).pathname}`);
    const signature = SIGNERS.ben.sign(voteMessage(digest, "approve"));
    await server.api(`/api/v1/motions/${id}/votes`, { authority: "ben", vote: "approve", signature });

    await withAuthenticator(page, passkey);
    await signInAs(page, server, "cy", `/motions/${id}`);
    await server.amend({ agents: { third: { role: "lead" } } });
    await page.getByRole("button", { name: "Approve" }).click();
    await expect(page.getByText(/It made version \d+ of the policy/)).toBeVisible();
    expect(await server.api("/api/v1/policy")).toMatchObject({
      policy: { agents: { first: {}, second: {}, third: {} } },
    });
  });

  test("an erasure says what it leaves, and a key file's holder is given the command", async ({ page }) => {
    await blockedWrite("private");
    await signInAs(page, server, "ada", "/motions/new?erase=private");
    await expect(page.getByText("Erasure leaves the records")).toBeVisible();
    await expectAccessibleInEveryLook(page, "motion-erase");
    await page.getByRole("button", { name: "Propose" }).click();
    await expect(page.getByText("Ada proposed it, and so cannot vote.")).toBeVisible();

    await visit(page, `${server.url}/motions/new?kind=revocation`);
    await page.getByRole("combobox", { name: "Agent", exact: true }).fill("planner");
    await page.getByRole("button", { name: "Propose" }).click();
    await expect(page.getByText(/^holdfast vote m\d+ approve --key/)).toBeVisible();
  });

  test("signing in gives no vote, and a viewer can change nothing", async ({ page }) => {
    const motion = { kind: "amendment", title: "Rename", reason: "", patch: { name: "other" } };
    const { id, digest } = await server.api<{ id: string; digest: string }>("/api/v1/motions", motion);
    const post = (path: string, data: object) =>
      page.request.post(`${server.url}/api/dashboard/motions${path}`, { data });
    await signInAs(page, server, "ben", "/motions");
    expect((await post(`/${id}/votes`, { authority: "ben", vote: "approve", digest })).status()).toBe(401);
    await signInAs(page, server, "vera", "/motions");
    for (const path of [
      "",
      "/preview",
      "/impact",
      ...["votes", "comments", "again", "withdrawal"].map((end) => `/${id}/${end}`),
    ]) {
      expect((await post(path, {})).status(), path).toBe(403);
    }
  });
});
