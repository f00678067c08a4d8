import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const scope = { read: ["**"], write: ["**"], delete: ["**"], run: ["*"] };
const rules = { "keep-tests": { kind: "escalation", forbid: { delete: ["tests/**"] } } } as const;
let server: TestServer;
test.beforeAll(
  async () => void (server = await startServer({ policy: { rules, roles: { lead: { scope, confine: true } } } })),
);
test.afterAll(() => server.stop());

test("a command's page says whether it was measured, and lists the changed files", async ({ page }) => {
  let state: string | undefined;
  async function act(id: string, action: object): Promise<number> {
    const step = { id, agent: "planner", trajectory: "tidy", state, action };
    const decision = await server.api<{ index: number; state?: string }>("/api/v1/actions", step);
    state = decision.state ?? state;
    return decision.index;
  }
  await act("task", { type: "task", goal: "Tidy up." });
  const read = await act("read", { type: "shell", command: "ls src" });
  const script = await act("script", { type: "shell", command: "./tidy.sh", confined: true });
  const card = page.locator("section", { hasText: "How the command was judged" });

  await signInAs(page, server, "ada", `/steps/${read}`);
  await expect(card).toContainText("nothing that it did was measured");
  await visit(page, `${server.url}/steps/${script}`);
  await expect(card).toContainText("no measurement of its changes is on the ledger");

  const paths = { writes: ["src/cart.ts"], creates: ["src/<b>*.ts"], deletes: ["notes.txt", "tests/cart.test.ts"] };
  await act("changes", { type: "changes", of: "script", ...paths, opened: [".env"] });
  await visit(page, `${server.url}/steps/${script}`);
  await expect(card).toContainText("These changes wait for a person.");
  await expect(card.getByRole("listitem")).toContainText([
    "tests/cart.test.ts",
    "notes.txt",
    "src/cart.ts",
    "src/<b>*.ts",
  ]);
  await expect(card).toContainText(".env");
  await expect(page.getByText("its effect was certain")).toHaveCount(0);
  await expectAccessibleInEveryLook(page, "step-confined");
  await card.getByRole("link", { name: "Their step" }).click();
  await expect(page.getByRole("heading", { name: "Changes by planner" })).toBeVisible();
  await card.getByRole("link", { name: "The request" }).click();
  await expect(page.getByText("./tidy.sh")).toBeVisible();
  await expect(page.getByText("delete tests/cart.test.ts", { exact: true })).toBeVisible();
  await expectAccessibleInEveryLook(page, "motion-changes");

  await visit(page, `${server.url}/steps/${await act("up", { type: "shell", command: "./serve", confined: false })}`);
  await expect(card).toContainText("asked to run it outside");
  await page.getByRole("link", { name: /^m\d+$/ }).click();
  await expect(page.getByText("It would run outside confinement.")).toBeVisible();
});
