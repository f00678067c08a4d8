import { expect, test } from "@playwright/test";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { SIGNERS } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const rules = {
  pay: { text: "A person sees each payment.", kind: "escalation", forbid: '"pay" in effect.call' },
} as const;
let server: TestServer;
test.beforeAll(
  async () =>
    void (server = await startServer({
      policy: { rules, roles: { lead: { scope: { call: ["*"], tell: ["user"] } } } },
    })),
);
test.afterAll(() => server.stop());

type Answer = { state: string; motion: string; reason: string };

async function openTask(trajectory: string): Promise<(action: object) => Promise<Answer>> {
  let [count, state] = [0, undefined as string | undefined];
  const act = (action: object): Promise<Answer> =>
    server.api<Answer>("/api/v1/actions", { id: `s${count++}`, agent: "planner", trajectory, state, action });
  ({ state } = await act({ type: "task", goal: "Pay the invoices." }));
  return act;
}
const pay = (amount: number): object => ({ type: "tool", name: "pay", args: { amount } });

async function reject(id: string, authority: keyof typeof SIGNERS): Promise<void> {
  const { digest } = await server.api<{ digest: string }>(`/api/v1/motions/${id}`);
  const signature = SIGNERS[authority].sign(voteMessage(digest, "reject"));
  await server.api(`/api/v1/motions/${id}/votes`, { authority, vote: "reject", signature });
}

test("a loop crowds out no other request, and its exceptions lapse when it finishes", async ({ page }) => {
  const looping = await openTask("loop");
  const { motion: first } = await looping(pay(0));
  for (let amount = 1; amount < 30; amount++) await looping(pay(amount));
  const { motion: other } = await (await openTask("other"))(pay(1));

  await signInAs(page, server, "ada", "/");
  await expect(page.getByRole("link", { name: "planner (31)" })).toBeVisible();
  await expectAccessibleInEveryLook(page, "overview-waiting");
  await visit(page, server.url + "/motions");
  await expect(page.getByText(`Exception ${other} `)).toBeVisible();
  await expect(page.getByText("planner has 21 more open exceptions.")).toBeVisible();
  await expectAccessibleInEveryLook(page, "motions-loop");
  await page.getByRole("link", { name: "Show its exceptions" }).click();
  await expect(page.getByRole("heading", { name: "Needs your vote (31)" })).toBeVisible();
  await expectAccessibleInEveryLook(page, "motions-of-agent");

  await looping({ type: "finish", ok: false });
  await visit(page, server.url + "/motions");
  await expect(page.getByRole("heading", { name: "Needs your vote (1)" })).toBeVisible();
  await expect(page.getByText("Lapsed", { exact: true })).toHaveCount(25);
  await visit(page, server.url + `/motions/${first}`);
  await expect(page.getByText("Nobody can vote on it, because its trajectory has finished.")).toBeVisible();
  await expectAccessibleInEveryLook(page, "exception-lapsed");
});

test("an exception says what rejecting it takes, and what follows", async ({ page }) => {
  const act = await openTask("refused");
  const { motion } = await act(pay(5));
  await signInAs(page, server, "ada", `/motions/${motion}`);
  await expect(
    page.getByText("To reject it takes 3 votes against, and until then it can still be approved."),
  ).toBeVisible();
  await reject(motion, "ben");
  await expect(page.getByText("To reject it takes 2 more votes against")).toBeVisible();
  await expectAccessibleInEveryLook(page, "exception-part-rejected");
  await reject(motion, "cy");
  await reject(motion, "ada");
  await expect(page.getByText("The same action is now blocked in this trajectory")).toBeVisible();
  await expectAccessibleInEveryLook(page, "exception-rejected");
  expect((await act(pay(5))).reason).toMatch(/^Blocked: a person rejected/);
});
