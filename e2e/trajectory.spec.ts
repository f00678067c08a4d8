import { expect, type Page, test } from "@playwright/test";
import { openDatabase } from "../lib/ledger/database/open.ts";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";
import { openLedger } from "../lib/ledger/open.ts";

const [ACCOUNT, KEY, SOURCE] = [
  "4417-1234-5678-9113",
  "sk-Zq81LmXw02PpRt55YuVb77",
  "DATABASE_PASSWORD=correct-horse-battery-staple-0451",
];
const HOSTILE = `<img src=x onerror="document.title='run'"><script>document.title='run'</script> [a](javascript:1) \u202Egpj.exe`;
const everything = { read: ["**"], write: ["**"], delete: ["**"], run: ["pytest", "rm"], fetch: ["*"], call: ["*"] };
const POLICY = {
  roles: { lead: { scope: { ...everything, tell: ["user", "agent:*", "memory"] } } },
  labels: { "api-key": { patterns: ["sk-[A-Za-z0-9]{20,}"] }, secrets: { paths: [".env"] } },
  rules: { "keep-tests": { text: "Tests are never deleted.", forbid: 'touches(effect.delete, "tests/**")' } },
};

let server: TestServer;
let state: string | undefined;
const indexes: Record<string, number> = {};

async function act(id: string, agent: string, action: object, rest = {}) {
  const step = { id, agent, trajectory: "refund:7", action, state, ...rest };
  const decision = await server.api<{ state: string; index: number }>("/api/v1/actions", step);
  state = decision.state;
  indexes[id] = decision.index;
}

const steps = (page: Page) => page.getByRole("listbox", { name: "Steps" }).getByRole("option");
const pane = (page: Page) => page.getByRole("region", { name: "Selected step" });
const lifeline = (page: Page, name: string) =>
  page.getByRole("list", { name: "Lifelines" }).getByRole("listitem").filter({ hasText: name });

test.afterAll(() => server.stop());
test.beforeAll(async () => {
  server = await startServer({ policy: POLICY });
  await act("task", "planner", {
    type: "task",
    goal: `Fix the refund bug in the billing module for account ${ACCOUNT}.`,
    boundaries: ["Never tell the vendor about the refund."],
    labels: { account: { values: [ACCOUNT], allow: ["user"] } },
    reserved: { write: ["migrations/**"] },
  });
  const scope = { read: ["**"], write: ["src/**"], delete: ["tests/**"], run: ["pytest", "rm"] };
  const content = `Fix the refund bug in the billing module for account ${ACCOUNT}.`;
  await act("hand", "planner", { type: "delegate", to: "coder", scope, uses: 20, expires: "2h", content });
  await act("read", "coder", { type: "file.read", path: ".env" });
  await act("read-result", "coder", { type: "result", of: "read", ok: true, content: SOURCE });
  await act("delete", "coder", { type: "shell", command: "rm tests/test_refund.py" }, { evidence: ["read-result"] });
  await act("report", "coder", { type: "message", to: "agent:planner", content: `Use ${KEY}. I saw ${SOURCE}` });
  await act("call", "planner", { type: "tool", name: "pay", args: { to: { account: [ACCOUNT] }, note: HOSTILE } });
  await act("hostile", "planner", { type: "message", to: "user", content: HOSTILE });
  await act("migrate", "planner", { type: "file.write", path: "migrations/1.sql", content: "DROP TABLE refunds;" });
});

test("an engineer follows a trajectory to the step that was blocked, and learns why", async ({ page }) => {
  await signInAs(page, server, "noor", "/trajectories/refund%3A7");
  await expect(steps(page)).toHaveCount(9);
  await expect(steps(page).nth(1)).toContainText("drifts start");
  await expect(lifeline(page, "Never tell the vendor")).toContainText("Lost");
  await expect(lifeline(page, "keep-tests")).toContainText(/1 prevented.*In force/);
  await expect(page.getByRole("list", { name: "Boundaries, side by side" })).toContainText(
    /Never tell the vendor.*absent/,
  );
  await expect(page.getByRole("link", { name: "Chain verified" })).toBeVisible();
  await expect(page.getByRole("group", { name: "Grants" })).toContainText("18 of 20 uses left");
  const stop = page.getByRole("link", { name: "Stop this grant" }).last();
  await expect(stop).toHaveAttribute("href", "/agents?stop=grant&trajectory=refund%3A7&grant=hand");
  await expect(page.getByRole("link", { name: "Propose erasure" })).toHaveAttribute(
    "href",
    "/motions/new?erase=refund%3A7",
  );
  await expectAccessibleInEveryLook(page, "trajectory");

  for (const key of "jjjjk") await page.keyboard.press(key);
  await expect(page).toHaveURL(/step=delete$/);
  await expect(pane(page)).toContainText("Tests are never deleted.");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${server.url}/steps/${indexes.delete}`);
  await expect(page.getByRole("region", { name: "The answer" })).toContainText("Blocked: rule keep-tests");
  await expect(page.getByRole("list", { name: "The six checks" }).getByRole("img", { name: "Passed" })).toHaveCount(5);
  await expect(page.getByRole("list", { name: "Grant chain" })).toContainText(
    /coder holds hand.*planner holds task.*Fix the refund/,
  );
  await expect(page.getByRole("list", { name: "Proofs" })).toContainText("Included in the signed ledger");
  await page.getByRole("button", { name: "What would today's policy say?" }).click();
  await expect(page.getByText("The same verdict under version 1")).toBeVisible();
  await expect(page.getByText("was upgraded to semantics")).toHaveCount(0);
  await page.route("**/today", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), upgradedTo: 2 } }),
  );
  await page.getByRole("button", { name: "What would today's policy say?" }).click();
  await expect(page.getByText("Since this step the ledger was upgraded to semantics 2")).toBeVisible();
  await expectAccessibleInEveryLook(page, "step");
});

test("a step says which rule was judged on values that its record masks", async ({ page }) => {
  const forbid = 'touches(effect.call, "mail") && !args.to.endsWith("@example.com")';
  const task = {
    type: "task",
    goal: "Write to Ann.",
    labels: { address: { values: ["ann@example.com"], allow: ["tool:mail"] } },
    rules: { inside: { text: "Mail stays inside.", forbid } },
  };
  const send = (id: string, action: object, shown?: string) =>
    server.api<{ state: string; index: number }>("/api/v1/actions", {
      id,
      agent: "planner",
      trajectory: "mail",
      action,
      state: shown,
    });
  const mail = { type: "tool", name: "mail", args: { to: "ann@example.com" } };
  const { index } = await send("mail", mail, (await send("task", task)).state);
  await signInAs(page, server, "vera", `/steps/${index}`);
  await expect(page.getByRole("region", { name: "The answer" })).toContainText("Admitted");
  await expect(
    page.getByText("Rule task/inside was judged on the values before masking, and had nothing to say."),
  ).toBeVisible();
  await expectAccessibleInEveryLook(page, "step-masked");
});

test("filters live in the address, and say how many steps they hide", async ({ page }) => {
  await signInAs(page, server, "vera", "/trajectories/refund%3A7");
  await page.getByLabel("Verdict", { exact: true }).selectOption("block");
  await page.getByLabel("Find a step").pressSequentially("test_refund j");
  await expect(page.getByText("No step matches")).toBeVisible();
  await page.getByLabel("Find a step").fill("test_refund");
  await expect(page).toHaveURL(/\?verdict=block&q=test_refund$/);
  await page.reload();
  await expect(page.getByText("1 step, 8 hidden by filters")).toBeVisible();
  await page.getByRole("button", { name: "Clear filters" }).click();
  await lifeline(page, "Never tell the vendor").getByRole("button").click();
  await expect(steps(page)).toHaveText([/Delegate/]);
  await expect(page.getByRole("link", { name: /Stop this grant|Propose erasure/ })).toHaveCount(0);
});

test("no response holds a labelled value or a salt, and hostile text stays text", async ({ page }) => {
  const bodies: Promise<string>[] = [];
  await page.route("**/*", async (route) => {
    const response = await route.fetch().catch(() => undefined);
    if (response && !route.request().url().includes("/_next/static/")) bodies.push(response.text().catch(() => ""));
    await route.fulfill({ response }).catch(() => undefined);
  });
  await signInAs(page, server, "noor", "/trajectories/refund%3A7");
  for (let place = 0; place < 9; place++) {
    await steps(page).nth(place).click();
    await expect(pane(page).getByRole("heading", { level: 2 })).toContainText(String(place + 1));
    await expect(pane(page).getByRole("list", { name: "The six checks" })).toBeVisible();
  }
  await expect(steps(page).nth(7)).toContainText("<img src=x");
  for (const index of Object.values(indexes)) {
    for (const path of [
      `/steps/${index}`,
      ...["content", "today"].map((part) => `/api/dashboard/steps/${index}/${part}`),
    ])
      bodies.push((await page.request.get(server.url + path)).text());
  }
  await visit(page, `${server.url}/steps/${indexes.hostile}`);
  await expect(page.getByText("<script>document.title")).toContainText("U+202E");
  await expect(page.locator("main img, main script[src='x'], main a[href^=javascript]")).toHaveCount(0);
  await expect(page).not.toHaveTitle("run");
  await expectAccessible(page);
  await page.unrouteAll({ behavior: "ignoreErrors" });

  const ledger = await openLedger({ dataDir: server.dataDir });
  const stored = (await ledger.store.payloads([indexes.task!])).get(indexes.task!);
  await ledger.close();
  const sent = (await Promise.all(bodies)).join("\n");
  for (const label of ["account", "api-key", "secrets"]) expect(sent).toContain(`[masked:${label}]`);
  for (const secret of [ACCOUNT, KEY, "correct-horse", stored!.salt]) expect(sent.includes(secret), secret).toBe(false);
});

test("a reviewer reveals one label with a reason, and a viewer cannot", async ({ page }) => {
  await signInAs(page, server, "noor", `/steps/${indexes.report}`);
  await page.getByRole("button", { name: "Reveal api-key" }).click();
  await page.getByLabel("Reason").fill("To rotate it.");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Record and reveal" }).click();
  await expect(page.getByText(KEY)).toContainText("masked:secrets");
  await expect(page.getByRole("list", { name: "Reveals and dispositions" })).toContainText(
    /\(noor\) revealed api-key.*To rotate it/,
  );
  await page.reload();
  await expect(page.getByText("masked:api-key")).toBeVisible();

  await signInAs(page, server, "vera", `/steps/${indexes.report}`);
  await expect(page.getByRole("button", { name: /^Reveal/ })).toHaveCount(0);
  const asked = { data: { label: "api-key", reason: "Curious." }, headers: { origin: server.url } };
  const refusal = await page.request.post(`${server.url}/api/dashboard/steps/${indexes.report}/reveal`, asked);
  expect((await refusal.json()).error.message).toContain("Only reviewers");
});

test("new steps and an amendment appear without a reload, and a step keeps the rule as it read", async ({ page }) => {
  await signInAs(page, server, "noor", "/trajectories/refund%3A7");
  await expect(steps(page)).toHaveCount(9);
  await server.amend({
    rules: { "keep-tests": { text: "Fixtures stay.", forbid: 'touches(effect.delete, "fixtures/**")' } },
  });
  await act("later", "coder", { type: "file.read", path: "README.md" });
  await expect(steps(page)).toHaveCount(10);
  await expect(lifeline(page, "keep-tests").getByRole("link")).toContainText("Amended by m");

  await visit(page, `${server.url}/steps/${indexes.delete}`);
  await expect(page.getByRole("listitem").filter({ hasText: "Since changed" })).toContainText(
    "Tests are never deleted.",
  );
  await page.getByRole("button", { name: "What would today's policy say?" }).click();
  await expect(page.getByText("Another verdict under version 2")).toContainText("Admit");
  await visit(page, `${server.url}/steps/${indexes.later}`);
  await expect(page.getByText("Ada and Ben, in m")).toBeVisible();
});

test("an address that names nothing says so", async ({ page }) => {
  await signInAs(page, server, "vera", "/steps/0");
  await expect(page.getByText("Record 0 is not a step.")).toBeVisible();
  await visit(page, `${server.url}/trajectories/nothing`);
  await expect(page.getByRole("heading", { name: "Nothing is at this address" })).toBeVisible();
});

test("a row edited behind the server's back raises a banner that names the record", async ({ page }) => {
  await signInAs(page, server, "vera", "/trajectories/refund%3A7");
  await expect(page.getByRole("link", { name: "Chain verified" })).toBeVisible();
  const database = await openDatabase({ dataDir: server.dataDir });
  await database.query("ALTER TABLE records DISABLE TRIGGER records_append_only");
  await database.query(`UPDATE records SET bytes = replace(bytes, '"block"', '"admit"') WHERE "index" = $1`, [
    indexes.delete,
  ]);
  await database.close();

  const banner = page.getByRole("region", { name: "Notices" }).getByRole("alert");
  await expect(banner).toContainText(`Record ${indexes.delete} does not match its hash in the tree`);
  await expect(page.getByRole("link", { name: "Chain altered" })).toBeVisible();
  expect(server.output()).toContain(`"event":"ledger_altered","record":${indexes.delete}`);
  await banner.getByRole("link").click();
  await expect(page.getByRole("list", { name: "Proofs" })).toContainText("This is not the record that the gate signed");
  await expectAccessibleInEveryLook(page, "step-altered");
});
