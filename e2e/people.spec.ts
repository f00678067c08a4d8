import { expect, type Locator, type Page, test } from "@playwright/test";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import type { Policy } from "../lib/core/records/policy.ts";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { newDevice, newPasskey, withAuthenticator } from "./support/passkey.ts";
import { BASE_POLICY, SIGNERS } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const press = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true }).click();
const signedIn = (page: Page) => page.getByRole("group", { name: "Signed in" });
const rowOf = (page: Page, name: string) =>
  page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });
const ADA = newPasskey();
const { ada, ben, cy } = BASE_POLICY.authorities!;
const AUTHORITIES = { ada: { ...ada, keys: [ADA.key] }, ben: ben!, cy: cy! };

let server: TestServer;
test.afterEach(() => server.stop());

async function approve(id: string, voters: ("ben" | "cy")[] = ["ben", "cy"]): Promise<void> {
  const { digest } = await server.api<{ digest: string }>(`/api/v1/motions/${id}`);
  for (const authority of voters) {
    const signature = SIGNERS[authority].sign(voteMessage(digest, "approve"));
    await server.api(`/api/v1/motions/${id}/votes`, { authority, vote: "approve", signature });
  }
}

async function propose(page: Page): Promise<string> {
  await press(page.getByRole("dialog"), "Propose");
  await page.waitForURL(/\/motions\/m\d+$/);
  return page.url().split("/").at(-1)!;
}

async function adaOpensPeople(page: Page, policy: Policy): Promise<void> {
  server = await startServer({ policy });
  await withAuthenticator(page, ADA);
  await visit(page, `${server.url}/people`);
  await press(page, "Use a passkey");
  await expect(rowOf(page, "Ada")).toContainText("Passkey");
}

const policyNow = async () => (await server.api<{ policy: Policy }>("/api/v1/policy")).policy;

test("a newcomer and a viewer get their passkeys in one round, and an end date signs one out", async ({
  page,
  browser,
}) => {
  test.slow();
  await adaOpensPeople(page, { authorities: AUTHORITIES });
  await press(page, "Invite people");
  await page.getByLabel("Who").fill("Dana Example\neli, Eli Example");
  await page.getByLabel("Teams").fill("web");
  await expectAccessibleInEveryLook(page, "people-invite");
  await press(page, "Make 2 links");
  const links = page.getByRole("dialog").getByText(/\/invite\//);
  await expect(links).toHaveCount(2);
  const [danas, elis] = await links.allTextContents();
  await press(page, "Done");

  const { page: dana } = await newDevice(browser);
  await visit(dana, danas!);
  await press(dana, "Create a passkey");
  await expect(dana.getByRole("heading")).toHaveText("Waiting for votes");
  const fingerprint = await dana.getByText(/^([0-9a-f]{4} ?){8}$/).innerText();
  const motion = /m\d+/.exec(await dana.getByText(/has 0 of 2 approvals/).innerText())![0];
  await expectAccessibleInEveryLook(dana, "invite-waiting");
  await visit(dana, `${server.url}/people`);
  await press(dana, "Use a passkey");
  await expect(dana.getByText("still waits for the authorities' votes")).toBeVisible();

  const { page: vera } = await newDevice(browser);
  await signInAs(vera, server, "vera", "/people");
  await expect(vera.getByRole("button", { name: /Invite|Change|Remove/ })).toHaveCount(0);
  await press(vera, "Add a passkey");
  const veras = (await vera.getByRole("link", { name: /^motion m/ }).innerText()).split(" ")[1]!;
  await expectAccessibleInEveryLook(vera, "people-own-passkey");
  await visit(vera, danas!);
  await expect(vera.getByText("not made in this browser")).toBeVisible();

  await visit(page, `${server.url}/people`);
  await expect(page.getByRole("list", { name: "Waiting" }).getByRole("listitem")).toHaveCount(3);
  await press(page, "Withdraw the invite of Eli Example");
  await expect(page.getByText("Withdrawn by Ada (ada)")).toBeVisible();
  await visit(vera, elis!);
  await expect(vera.getByRole("heading")).toHaveText("This link no longer works");
  await page.getByRole("link", { name: `Motion ${motion}` }).click();
  await expect(page.getByText(fingerprint)).toBeVisible();
  await expect(page.getByText("Ada invited dana-example")).toBeVisible();
  await expectAccessibleInEveryLook(page, "motion-next-addition");
  await page.getByRole("link", { name: "Next addition" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Add a key for vera");
  // She invited Dana, and so cannot vote on that one.
  await expect(page.getByText("more addition")).toBeHidden();

  await visit(dana, danas!);
  for (const id of [veras, motion]) await approve(id);
  await press(dana, "Use a passkey");
  await expect(signedIn(dana)).toContainText("Dana Example");
  expect((await policyNow()).people?.vera?.keys).toHaveLength(1);

  await visit(page, `${server.url}/people`);
  await press(page, "Change Dana Example");
  await page.getByLabel("End date").fill("2020-01-01");
  await expect(page.getByText("ends at the start of 2020-01-01")).toBeVisible();
  await approve(await propose(page));
  await visit(dana, `${server.url}/people`);
  await press(dana, "Use a passkey");
  await expect(dana.getByText("That passkey lets nobody in here")).toBeVisible();
  await visit(page, `${server.url}/people`);
  await expect(page.getByRole("table", { name: "Left" })).toContainText("Dana Example");
  await expectAccessibleInEveryLook(page, "people-left");
  await Promise.all([dana, vera].map((other) => other.context().close()));
});

test("one of three founders is removed, with their agent, rule and enrolment, and the quorum stays", async ({
  page,
}) => {
  await adaOpensPeople(page, {
    authorities: AUTHORITIES,
    agents: { planner: { ...BASE_POLICY.agents!.planner!, owner: "cy" } },
    rules: { deploys: { kind: "escalation", forbid: { call: ["deploy"] }, approvers: ["cy"] } },
    enrolment: { lead: { who: ["cy", "vera"] } },
  });
  await press(page, "Remove Cy");
  await page.getByLabel("New owner of their agents").selectOption("noor");
  await page.getByLabel("New approver in their place").selectOption("ben");
  await expect(page.getByRole("radio", { name: /Keep the quorum at 2/ })).toBeChecked();
  await expect(page.getByText("must sign this.")).toBeHidden();
  await page.getByRole("radio", { name: /Lower the quorum/ }).check();
  await expect(page.getByText("Ben and Cy must sign this.")).toBeVisible();
  await expect(page.getByText("is no longer an authority")).toBeVisible();
  await expectAccessibleInEveryLook(page, "people-remove-founder");
  await page.getByRole("radio", { name: /Keep the quorum at 2/ }).check();
  await approve(await propose(page), ["ben"]);
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect(page.getByText("It made version 2")).toBeVisible();
  const policy = await policyNow();
  expect(Object.keys(policy.authorities!)).toEqual(["ada", "ben"]);
  expect(policy.ratification).toEqual({ selfApproval: true });
  expect([policy.agents?.planner?.owner, policy.rules?.deploys?.approvers]).toEqual(["noor", ["ben"]]);

  await test.step("and then one of the two, which the title says lowers the quorum", async () => {
    await server.api("/api/v1/motions", {
      kind: "amendment",
      title: "A helper",
      reason: "",
      patch: { agents: { helper: { role: "lead" } } },
    });
    await visit(page, `${server.url}/agents`);
    await expect(page.getByRole("list", { name: "Agents that wait for votes" })).toContainText(/helper.*0 of 2/);
    await expectAccessibleInEveryLook(page, "agents-awaited");
    await visit(page, `${server.url}/people`);
    await press(page, "Change Ben");
    await page.getByLabel("Access").selectOption("viewer");
    await expect(page.getByText("too few approvers could answer for deploys")).toBeVisible();
    await press(page, "Cancel");
    await press(page, "Remove Ben");
    await page.getByLabel("New approver in their place").selectOption("ada");
    await expect(page.getByText("Lower the quorum from 2 to 1. Ada can then change any rule alone.")).toBeVisible();
    await approve(await propose(page), ["ben"]);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Remove Ben, and lower the quorum to 1");
    await expect(page.getByText("Ratifying this closes 1 open addition")).toBeVisible();
    await expectAccessibleInEveryLook(page, "motion-closes-additions");
    await page.getByRole("button", { name: /^Approve/ }).click();
    await expect.poll(async () => Object.keys((await policyNow()).authorities!)).toEqual(["ada"]);
  });
});

test("a passkey that is not discoverable is told what to do", async ({ page }) => {
  server = await startServer({ policy: { authorities: AUTHORITIES } });
  await withAuthenticator(page, { ...ADA, isDiscoverable: false });
  await visit(page, `${server.url}/sign-in`);
  await press(page, "Use a passkey");
  await expect(page.getByText(/no discoverable passkey.*add one on the People page/)).toBeVisible();
});
