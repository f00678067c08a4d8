import { expect, type Page, type Request, test } from "@playwright/test";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { BASE_POLICY } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";
import { sha256Hex } from "../lib/core/crypto/hash.ts";

const SECRET = "sk-EXAMPLEEXAMPLEEXAMPLE00";
const TRIAL_TOKEN = "trial-token-for-browser-tests-only";
const MARKUP = "<img src=x onerror=alert(1)>.ts";

let server: TestServer;
/** The record indexes of the first 130 deletions, newest first. */
let deletions: number[];
let act: Awaited<ReturnType<typeof openTask>>;

async function openTask(trajectory: string, goal: string, agent = "planner", token?: string) {
  let [count, state] = [0, undefined as unknown];
  const send = async (action: object, fields: object = {}) => {
    const step = { id: `s${count++}`, agent, trajectory, state, action, ...fields };
    const decision = await server.api("/api/v1/actions", step, token);
    state = decision.state;
    return decision;
  };
  await send({ type: "task", goal });
  return send;
}

const deleteTest = (name: string | number) => act({ type: "file.delete", path: `tests/${name}.test.ts` });
const groupsOf = (page: Page) => page.getByRole("list", { name: "Groups" }).getByRole("button");
const paneOf = (page: Page) => page.getByRole("region", { name: "Selected group" });
const rowsOf = (page: Page, name: string) => page.getByRole("list", { name, exact: true }).getByRole("link");

test.describe.configure({ mode: "serial" });
test.beforeAll(async () => {
  const trial = {
    role: "lead",
    opensTasks: true,
    mode: "observe" as const,
    tokens: [`sha256:${sha256Hex(TRIAL_TOKEN)}`],
  };
  server = await startServer({
    policy: {
      agents: { ...BASE_POLICY.agents, trial },
      labels: { "api-key": { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] } },
      rules: {
        "keep-tests": { text: "Tests are never deleted.", forbid: 'touches(effect.delete, "tests/**")' },
        billing: { text: "A person sees each.", kind: "escalation", forbid: 'touches(effect.write, "src/billing/**")' },
      },
    },
  });
});
test.afterAll(() => server.stop());

test("an empty ledger points to connecting an agent, and traffic appears without a reload", async ({ page }) => {
  await signInAs(page, server, "noor");
  await expect(page.getByRole("link", { name: "Connect an agent" })).toHaveAttribute("href", "/connect");
  await expectAccessible(page);

  act = await openTask("monday", `Tidy the repository with ${SECRET}.`);
  const decisions = await Promise.all(Array.from({ length: 130 }, (_, number) => deleteTest(number)));
  deletions = decisions.map(({ index }) => Number(index)).sort((a, b) => b - a);
  await act({ type: "file.write", path: `docs/${MARKUP}` });
  await act({ type: "file.write", path: "src/billing/rates.ts" });
  await act({ type: "file.write", path: "src/a.ts" }, { state: undefined });
  await act({ type: "message", to: "user", content: `It is ${SECRET}.` });
  const trial = await openTask("trial-run", "Rotate the key.", "trial", TRIAL_TOKEN);
  await trial({ type: "message", to: "agent:helper", content: `Use ${SECRET}.` });

  await expect(page.getByRole("link", { name: /^Realised violations\s*1\b/ })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Blocks\s*131\b/ })).toBeVisible();
  await expect(page.getByText("50%")).toBeVisible();
  await expectAccessibleInEveryLook(page, "overview");
});

test("each figure opens exactly its steps, and a step is two clicks away", async ({ page }) => {
  await signInAs(page, server, "noor");
  const figures = page.getByRole("main").locator('li a[href^="/steps?"]');
  await expect(figures).toHaveCount(18);
  for (const figure of await figures.all()) {
    const answer = await page.request.get(`${server.url}/api/dashboard${await figure.getAttribute("href")}`);
    expect((await figure.innerText()).split(/\s/).at(-1)).toBe(String((await answer.json()).count));
  }
  await page.locator('.recharts-bar-rectangle path[name="Block"]').last().click();
  await expect(page).toHaveURL(/\/steps\?verdict=block&to=.*&from=/);
  await page.goBack();
  await page.getByRole("link", { name: "Realised 1" }).click();
  await expect(page.getByText("1 step · 136 hidden by the filters")).toBeVisible();
  await rowsOf(page, "steps").click();
  await expect(page).toHaveURL(/\/steps\/\d+$/);
});

test("the lists filter and search from the URL, hold still while read, and show no labelled value", async ({
  page,
}) => {
  const bodies: Promise<string>[] = [];
  const bodyOf = async (request: Request) => (await (await request.response())?.text()) ?? "";
  page.on("requestfinished", (request) => bodies.push(bodyOf(request).catch(() => "")));
  await signInAs(page, server, "vera", "/steps");
  await expect(page.getByText(`docs/${MARKUP}`, { exact: true })).toBeVisible();
  expect(await rowsOf(page, "steps").count()).toBeLessThan(40);
  await expectAccessibleInEveryLook(page, "steps");

  await page.getByLabel("Rule", { exact: true }).selectOption("keep-tests");
  await expect(page.getByText("130 steps · 7 hidden by the filters")).toBeVisible();
  await page.getByRole("heading", { name: "Steps" }).click();
  for (let presses = 0; presses < 25; presses++) await page.keyboard.press("j");
  const selected = page.locator('a[aria-current="true"]');
  await expect(selected).toContainText(`#${deletions[24]}`);
  await expect(selected).toBeInViewport();
  await deleteTest("late");
  await page.getByRole("button", { name: "1 new" }).click();
  await expect(rowsOf(page, "steps").first()).toContainText("tests/late.test.ts");
  await visit(page, `${server.url}/steps?rule=keep-tests&at=${deletions[128]}`);
  await expect(selected).toContainText(new RegExp(`#${deletions[128]}$`));

  await page.getByLabel("Search this list").fill(SECRET.slice(0, 12));
  await page.keyboard.press("Enter");
  await expect(page.getByText("No steps match")).toBeVisible();
  await visit(page, `${server.url}/steps?from=yesterday`);
  await expect(page.getByText("Write a time as")).toBeVisible();

  await visit(page, `${server.url}/trajectories?q=rates.ts`);
  await expect(rowsOf(page, "trajectories")).toHaveText([/Tidy the repository with masked:api-key/]);
  await expectAccessibleInEveryLook(page, "trajectories");
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/trajectories\/monday/);
  const received = (await Promise.all(bodies)).join();
  expect(received).toContain("Tidy the repository with");
  expect(received).not.toContain(SECRET);
});

test("a viewer reads the queue and cannot settle it", async ({ page }) => {
  await signInAs(page, server, "vera", "/review");
  await expect(paneOf(page)).toContainText("Only reviewers and authorities can settle");
  const data = { disposition: "incident", of: { steps: [2] } };
  expect((await page.request.post(`${server.url}/api/dashboard/review/dispositions`, { data })).status()).toBe(403);
});

test("a reviewer clears the queue from the keyboard, and settles only what she saw", async ({ page }) => {
  const settle = async (key: string, title: string, note = "") => {
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog", { name: title })).toBeVisible();
    await page.keyboard.type(note);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
  };
  await signInAs(page, server, "noor", "/review");
  await expect(groupsOf(page)).toHaveText([
    /wrong audience/,
    /Rule billing/,
    /Rule keep-tests.*131/,
    /Outside its scope/,
  ]);
  await expect(page.getByText("Hidden: 1 stale-state block that recovered.")).toBeVisible();
  await expect(paneOf(page)).toContainText("1 open step");
  await settle("i", "Settle 1 step", `Rotated ${SECRET}.`);

  await expect(paneOf(page).getByRole("link", { name: "Request: open" })).toHaveAttribute("href", /^\/requests\/m\d+$/);
  await page.keyboard.press("j");
  await expect(paneOf(page)).toContainText("131 open steps");
  for (const key of "nxnx") await page.keyboard.press(key);
  await expect(paneOf(page)).toContainText("2 picked of 131 steps");
  await settle("f", "Settle 2 steps", "These tests were generated.");
  await expect(page.getByRole("link", { name: "Draft an amendment" })).toHaveAttribute(
    "href",
    /^\/motions\/new\?step=\d+$/,
  );

  await deleteTest("unseen");
  await expect(paneOf(page)).toContainText("1 more arrived since you opened this group");
  await expectAccessibleInEveryLook(page, "review");
  await page.keyboard.press("c");
  await expectAccessibleInEveryLook(page, "review-dialog");
  await page.keyboard.press("Escape");
  await expect(page.locator("textarea")).toHaveCount(0);
  await settle("c", "Settle 129 steps");
  await expect(paneOf(page).getByRole("listitem")).toHaveText([/tests\/unseen/]);

  for (const next of ["Rule keep-tests", "Outside its scope", "Rule billing"]) {
    await expect(paneOf(page).getByRole("heading")).toHaveText(next);
    await settle("c", "Settle 1 step");
  }
  await expect(page.getByText("Nothing to review")).toBeVisible();

  await page.getByRole("tab", { name: "Settled" }).click();
  await expect(page.getByText("Rotated masked:api-key.")).toBeVisible();
  await expectAccessibleInEveryLook(page, "review-settled");
  await page.getByRole("link", { name: "129 steps" }).click();
  await expect(page.getByText(/^129 steps · /)).toBeVisible();
});
