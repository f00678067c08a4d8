import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { newPasskey, withAuthenticator } from "./support/passkey.ts";
import { BASE_POLICY } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const [dana, omar] = [newPasskey(), newPasskey()];
let server: TestServer;
test.beforeAll(async () => {
  server = await startServer({
    policy: {
      people: {
        ...BASE_POLICY.people,
        dana: { name: "Dana", access: "viewer", keys: [dana.key] },
        omar: { name: "Omar", access: "approver", keys: [omar.key] },
        kim: { name: "Kim", access: "approver" },
      },
      roles: { lead: { ownerApproves: true, scope: { run: ["*"], call: ["*"], fetch: ["*"], tell: ["user"] } } },
      agents: { planner: { ...BASE_POLICY.agents.planner, owner: "dana" } },
      rules: {
        push: {
          text: "A person sees each push.",
          kind: "escalation",
          ownerApproves: true,
          forbid: { run: ["git push"] },
        },
        pay: { text: "A person sees each payment.", kind: "escalation", forbid: { call: ["pay"] } },
      },
    },
  });
});
test.afterAll(() => server.stop());

type Answer = { state: string; motion: string; verdict: string; reason: string };

async function openTask(trajectory: string): Promise<(action: object, exception?: string) => Promise<Answer>> {
  let [count, state] = [0, undefined as string | undefined];
  const act = (action: object, exception?: string): Promise<Answer> =>
    server.api<Answer>("/api/v1/actions", {
      id: `s${count++}`,
      agent: "planner",
      trajectory,
      state,
      action,
      exception,
    });
  const where = { project: "github.com/acme/shop", origin: { branch: "fix/coupons" } };
  ({ state } = await act({ type: "task", goal: "Fix the <b>coupon</b> bug and push it.", ...where }));
  return act;
}
const pay = (amount: number): object => ({ type: "tool", name: "pay", args: { amount } });
const push = { type: "shell", command: "git push origin fix/coupons" };

test("an owner sees a request arrive, approves its kind for the project on a phone, and takes that back", async ({
  page,
}) => {
  await withAuthenticator(page, dana);
  await signInAs(page, server, "dana", "/requests");
  await expect(page.getByText("No request is waiting")).toBeVisible();
  const act = await openTask("coupons");
  const { motion } = await act(push);
  await expect(page.getByRole("heading", { name: "Your agents need you (1)" })).toBeVisible();
  await expect(page).toHaveTitle("(1) Requests · Holdfast");
  await expectAccessibleInEveryLook(page, "requests");

  await page.getByRole("link", { name: push.command }).click();
  await expect(page).toHaveTitle("(1) Request · Holdfast");
  await expect(page.getByText("Fix the <b>coupon</b> bug and push it.")).toBeVisible();
  await expect(page.getByText("A person sees each push.")).toBeVisible();
  await page.getByLabel("For this agent in this project").check();
  await expect(page.getByRole("region", { name: "What it covers" })).toContainText(
    "in project github.com/acme/shop until",
  );
  await expectAccessibleInEveryLook(page, "request");
  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole("button", { name: "Approve for this project" }).click();
  await expect(page.getByText("The agent has not used it yet.")).toBeInViewport();
  await expect(page).toHaveTitle("Request · Holdfast");
  await page.setViewportSize({ width: 1360, height: 900 });

  expect((await act(push, motion)).verdict).toBe("admit");
  const later = await openTask("later");
  expect((await later(push)).verdict).toBe("admit");
  await expect(page.getByText("The agent has used it")).toBeVisible();
  await expect(page.getByText("used 1 time")).toBeVisible();
  await expectAccessibleInEveryLook(page, "request-standing");

  await visit(page, `${server.url}/agents/planner`);
  await page.getByRole("button", { name: `Take back ${motion}` }).click();
  await page.getByRole("button", { name: "Take it back" }).click();
  await expect(page.getByText("None is in force.")).toBeVisible();
  expect((await later(push)).verdict).toBe("escalate");
  await later({ type: "finish", ok: false });
});

test("each person is told how they can answer, and an approver's no reaches the agent", async ({ page }) => {
  const act = await openTask("refused");
  const { motion } = await act(pay(5));
  await page.goto(`${server.url}/requests/${motion}`);
  await expect(page).toHaveURL(`${server.url}/sign-in?next=%2Frequests%2F${motion}`);
  await expect(page.getByText(`holdfast vote ${motion} --key`)).toBeVisible();
  await expectAccessibleInEveryLook(page, "request-sign-in");

  await signInAs(page, server, "dana", `/motions/${motion}`);
  await expect(page).toHaveURL(`${server.url}/requests/${motion}`);
  await expect(page.getByText("This is your own agent, and the policy leaves")).toBeVisible();
  await signInAs(page, server, "kim", `/requests/${motion}`);
  await expect(page.getByText("the policy lists no key of yours")).toBeVisible();
  await expectAccessibleInEveryLook(page, "request-no-key");
  await signInAs(page, server, "ada", `/requests/${motion}`);
  await page.getByRole("radio", { name: /^No/ }).check();
  await page.getByLabel("Reason").fill("It's paid.");
  await expect(page.getByText(`holdfast vote ${motion} reject --reason 'It'\\''s paid.' --key ada.key`)).toBeVisible();
  await expectAccessibleInEveryLook(page, "request-key-file");

  await withAuthenticator(page, omar);
  await signInAs(page, server, "omar", `/requests/${motion}`);
  await page.getByRole("radio", { name: /^No/ }).check();
  await page.getByLabel("Reason").fill("That invoice is paid.");
  await page.getByRole("button", { name: "Say no" }).click();
  await expect(page.getByText("The same action is now blocked in this trajectory")).toBeVisible();
  await expectAccessibleInEveryLook(page, "request-refused");
  expect(await act(pay(5))).toMatchObject({
    verdict: "block",
    reason: expect.stringContaining("That invoice is paid."),
  });
});

test("the browser signs nothing for another action than the one that it shows", async ({ page }) => {
  const act = await openTask("swapped");
  const { motion } = await act(pay(9000));
  await page.route(`**/requests/${motion}/action`, async (route) => {
    const json = await (await route.fetch()).json();
    json.escalated.action.args.amount = 9;
    await route.fulfill({ json });
  });
  await withAuthenticator(page, omar);
  await signInAs(page, server, "omar", `/requests/${motion}`);
  await page.getByRole("button", { name: "Approve once" }).click();
  await expect(page.getByText("another action than the motion admits. Nothing was signed.")).toBeVisible();
  await act({ type: "finish", ok: false });
});

test("a loop crowds out no other request, and its requests leave when it finishes", async ({ page }) => {
  const { motion: other } = await (await openTask("other"))(pay(1));
  const looping = await openTask("loop");
  const { motion: first } = await looping(pay(0));
  for (let amount = 1; amount < 30; amount++) await looping(pay(amount));

  await signInAs(page, server, "ada", "/");
  await expect(page.getByRole("link", { name: "planner (31)" })).toBeVisible();
  await page.getByRole("link", { name: "Requests 31 waiting for you" }).click();
  await expect(page.locator(`a[href="/requests/${other}"]`)).toBeVisible();
  await expect(page.getByText("planner has 21 more requests.")).toBeVisible();
  await page.getByRole("link", { name: "Show its requests" }).click();
  await expect(page.locator(`a[href="/requests/${first}"]`)).toBeVisible();

  await looping({ type: "finish", ok: false });
  await expect(page.getByRole("heading", { name: "You can answer (1)" })).toBeVisible();
  await visit(page, `${server.url}/requests/${first}`);
  await expect(page.getByText("Nobody can answer it, because its trajectory has finished.")).toBeVisible();
});

test("a request that a later label covers is masked, and an approver still signs it", async ({ page }) => {
  const act = await openTask("relabelled");
  const { motion } = await act({ type: "tool", name: "pay", args: { amount: 7 } });
  await server.amend({ labels: { shop: { patterns: ["acme/shop"] } } });
  await withAuthenticator(page, omar);
  await signInAs(page, server, "omar", `/requests/${motion}`);
  await expect(page.getByText("Signing records a reveal")).toBeVisible();
  expect(await page.content()).not.toContain("acme/shop");
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect(page.getByText("The agent has not used it yet.")).toBeVisible();
});
