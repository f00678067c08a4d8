import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { newDevice } from "./support/passkey.ts";
import { AGENT_TOKEN, BASE_POLICY, SIGNERS } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { PASSWORD, visit } from "./support/sign-in.ts";

let server: TestServer;
test.beforeAll(async () => void (server = await startServer({ policy: null })));
test.afterAll(() => server.stop());

const seat = (page: Page, name: string) => page.getByRole("listitem", { name });
const press = (page: Page, name: string, button: string) =>
  seat(page, name).getByRole("button", { name: button }).click();

async function setUpSignIn(page: Page, name: string): Promise<void> {
  await press(page, name, "Set up sign-in here");
  await page.waitForURL(/\/invite\//);
  await page.locator("html[data-live]").waitFor();
  await page.getByLabel("New password").fill(PASSWORD);
  await page.getByLabel("Repeat it").fill(PASSWORD);
  await page.getByRole("button", { name: "Set the password and sign in" }).click();
  await page.waitForURL(`${server.url}/`);
}

test("two people found a ledger with passkeys, and ratify an agent's amendment with them", async ({ browser }) => {
  test.slow();
  const [adas, bens] = [await newDevice(browser), await newDevice(browser)];
  const [ada, ben] = [adas.page, bens.page];

  await test.step("only the printed link opens founding", async () => {
    await visit(ada, server.url);
    await expect(ada.getByRole("heading", { name: "No ledger is founded here yet" })).toBeVisible();
    await visit(ada, `${server.url}/found#wrong`);
    await expect(ada.getByText("This founding link does not work")).toBeVisible();
    await expect.poll(server.output).toContain("/found#");
    await visit(ada, /http\S+\/found#\w+/.exec(server.output())![0]);
  });

  await test.step("Ada names three authorities and the policy", async () => {
    await expect(ada.getByText("One person can propose a change and ratify it alone")).toBeVisible();
    for (const [at, name] of ["Ada Example", "Ben Example", "Cy Example"].entries()) {
      if (at > 0) await ada.getByRole("button", { name: "Add an authority" }).click();
      await ada
        .getByRole("group", { name: `Authority ${at + 1}` })
        .getByLabel("Name")
        .fill(name);
    }
    await expect(ada.getByText("A change needs 2 of the 3 authorities")).toBeVisible();
    await expectAccessibleInEveryLook(ada, "found-plan");
    const editor = ada.getByLabel("The founding policy");
    await editor.fill("name: payments\nagents:\n  planner: { role: nobody }\n");
    await expect(ada.getByRole("button", { name: /Line 3: agents.planner.role/ })).toBeVisible();
    await expect(ada.getByRole("button", { name: "Continue to keys" })).toBeDisabled();
    await editor.fill(JSON.stringify({ name: "payments", roles: BASE_POLICY.roles, agents: BASE_POLICY.agents }));
    await ada.getByRole("button", { name: "Continue to keys" }).click();
  });

  await test.step("each enrols a key, Ben on his own device", async () => {
    await press(ada, "Ada Example", "Create a passkey");
    await press(ada, "Cy Example", "Use a key file");
    await ada.getByLabel("Public key of Cy Example").fill(SIGNERS.cy.publicKey);
    await press(ada, "Cy Example", "Add");
    await expect(ada.getByText("Waiting for Ben Example to enrol a key")).toBeVisible();
    await visit(ben, await ada.getByRole("textbox", { name: "Link for Ben Example" }).inputValue());
    await expect(ben.getByRole("button", { name: "Create a passkey" })).toHaveCount(1);
    await press(ben, "Ben Example", "Create a passkey");
  });

  await test.step("editing the plan can be cancelled, and keeps a renamed founder's passkey", async () => {
    const row = ada.getByRole("group", { name: "Authority 2" });
    const fingerprint = await seat(ben, "Ben Example").getByText("Fingerprint").first().innerText();
    await ada.getByRole("button", { name: "Edit the plan" }).click();
    await row.getByRole("button", { name: "Remove" }).click();
    await expect(ada.getByText("Saving removes Ben Example, with the key")).toBeVisible();
    await ada.getByRole("button", { name: "Cancel" }).click();

    await ada.getByRole("button", { name: "Edit the plan" }).click();
    await row.getByLabel("Name").fill("Dr Ben Example");
    await expect(row.getByLabel("Sign-in id")).toHaveValue("ben");
    await row.getByLabel("Sign-in id").fill("dr-ben");
    await expectAccessibleInEveryLook(ada, "found-edit");
    await ada.getByRole("button", { name: "Save the plan" }).click();
    await expect(seat(ben, "Dr Ben Example").getByText("Fingerprint").first()).toHaveText(fingerprint, {
      useInnerText: true,
    });
  });

  const digest = await ben.getByTestId("founding-digest").innerText();
  await test.step("all see one digest, and it is the ledger's", async () => {
    await expect(ada.getByTestId("founding-digest")).toHaveText(digest);
    await press(ada, "Ben Example", "Confirm the digest");
    await expect(ada.getByText("That passkey is not one that the policy names for you")).toBeVisible();
    await ada.reload();
    await press(ada, "Ada Example", "Confirm the digest");
    await press(ada, "Cy Example", "Confirm the digest");
    await expect(ada.getByText("Waiting for Dr Ben Example to confirm")).toBeVisible();
    await expect(ada.getByRole("button", { name: "Found the ledger" })).toBeDisabled();
    await expectAccessibleInEveryLook(ada, "found-keys");
    await press(ben, "Ben Example", "Confirm the digest");
    await ada.getByRole("button", { name: "Found the ledger" }).click();
    await expect(ben.getByRole("heading", { name: "The ledger is founded" })).toBeVisible();
    await expect(ben.getByText(digest.trim(), { exact: true })).toBeVisible();
    await expect(ben.getByText(readFileSync(join(server.dataDir, "verifier.key"), "utf8").trim())).toBeVisible();
    await expectAccessibleInEveryLook(ada, "found-done");
    // A click on the wrong row spends nothing.
    await press(ada, "Ben Example", "Set up sign-in here");
    await ada.waitForURL(/\/invite\//);
    await ada.goBack();
    await setUpSignIn(ada, "Ada Example");
    await setUpSignIn(ben, "Ben Example");
  });

  await test.step("two passkeys ratify, and one that did not check its owner does not", async () => {
    const patch = { roles: { lead: { scope: { write: ["src/**", "docs/**"] } } } };
    const motion = { kind: "amendment", title: "Let me write the docs", reason: "They are stale.", patch };
    const { id } = await server.api<{ id: string }>("/api/v1/motions", motion, AGENT_TOKEN);
    await visit(ada, `${server.url}/motions/${id}`);
    await ada.getByRole("button", { name: "Approve" }).click();
    await expect(ada.getByText("It needs 1 more approval")).toBeVisible();
    expect(await server.api("/api/v1/policy")).toMatchObject({ version: 1 });

    await visit(ben, `${server.url}/motions/${id}`);
    await bens.setVerified(false);
    await ben.getByRole("button", { name: "Approve" }).click();
    await expect(ben.getByText("Nothing was signed")).toBeVisible();
    await bens.setVerified(true);
    await ben.getByRole("button", { name: "Approve" }).click();
    await expect(ben.getByText("It made version 2 of the policy")).toBeVisible();
    await expect(ben.getByText("with passkey")).toHaveCount(2);
    expect(await server.api("/api/v1/policy")).toMatchObject({ version: 2, policy: patch });
  });

  await test.step("the votes verify offline", async () => {
    const [bundle, key] = [join(server.dataDir, "evidence.jsonl"), join(server.dataDir, "verifier.key")];
    await server.cli("export", "--out", bundle);
    const report = execFileSync(process.execPath, ["bin/holdfast.js", "verify", bundle, "--key", key, "--json"]);
    expect(JSON.parse(report.toString())).toMatchObject({ ok: true, failures: [] });
  });
  await Promise.all([ada.context().close(), ben.context().close()]);
});
