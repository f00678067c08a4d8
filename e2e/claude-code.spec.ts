import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { parse } from "yaml";
import { converse } from "../tests/clients/claude.ts";
import { startLaptop } from "../tests/clients/laptop.ts";
import { hasNamespaces, install } from "../tests/clients/programs.ts";
import { spawnCli } from "../tests/support/cli.ts";
import { newPasskey, withAuthenticator } from "./support/passkey.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

test.skip(!process.env.CI && !hasNamespaces(), "The real client runs only in a network namespace.");

const passkey = newPasskey();
let server: TestServer;
let laptop: ReturnType<typeof startLaptop>;

test.beforeAll(async () => {
  install();
  const {
    ratification: _alone,
    agents: _theirs,
    ...starter
  } = parse(readFileSync("examples/starter.policy.yaml", "utf8"));
  const pushes = { kind: "escalation", ownerApproves: true, forbid: { run: ["git push"] } };
  server = await startServer({
    policy: {
      ...starter,
      agents: {},
      rules: { ...starter.rules, pushes },
      people: { dana: { name: "Dana", access: "viewer", keys: [passkey.key] } },
      enrolment: { coder: { who: "everyone" } },
    },
  });
  laptop = startLaptop();
  await laptop.expose(server.url);
});
test.afterAll(async () => {
  laptop.close();
  await server.stop();
});

async function enrolLaptop(page: Page): Promise<void> {
  const login = spawnCli(["login", server.url, "--no-browser"], { env: { ...laptop.env, XDG_CONFIG_HOME: "" } });
  let output = "";
  for (const stream of [login.stdout, login.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output).toContain("Waiting");
  await visit(page, /http\S+enrol\S+/.exec(output)![0]);
  await page.getByLabel("I started this login").check();
  await page.getByRole("button", { name: "Sign and enrol" }).click();
  await expect.poll(() => login.exitCode).toBe(0);
}

test("Claude Code waits, its owner approves a kind of command, and the next such command asks nobody", async ({
  page,
}) => {
  await withAuthenticator(page, passkey);
  await signInAs(page, server, "dana");
  await enrolLaptop(page);
  const { root, git } = laptop.project("shop", { "README.md": "A shop.\n" });
  git("init", "-q", "--bare", "../shop.git");
  git("remote", "add", "origin", "../shop.git");
  const branches = (): string[] => git("ls-remote", "--heads", "origin").match(/(?<=heads\/).+/g) ?? [];
  expect((await laptop.holdfast(["connect", "claude-code"], root)).stdout).toContain("waits up to 10m");

  /** A conversation of one call. The model gets no turn in which it could try again. */
  const push = (prompt: string, command: string): Promise<string> =>
    converse(laptop, {
      cwd: root,
      scripts: {
        async *[prompt]() {
          expect(yield ["Bash", { command }]).toMatchObject({ isError: false });
        },
      },
    });

  await visit(page, `${server.url}/requests`);
  const waiting = push("Publish the coupon fix.", "git push origin main");
  await page.getByRole("link", { name: "git push origin main" }).click();
  await expect(page.getByText("Publish the coupon fix.").first()).toBeVisible();
  expect(branches()).toEqual([]);
  await page.getByLabel("For this agent in this project").check();
  await expect(page.getByRole("region", { name: "What it covers" })).toContainText("git push");
  await page.getByRole("button", { name: "Approve for this project" }).click();
  await waiting;
  expect(branches()).toEqual(["main"]);

  await push("Publish it for review too.", "git push origin main:review");
  expect(branches()).toEqual(["main", "review"]);
  await page.reload();
  await expect(page.getByText("used 1 time")).toBeVisible();
  await visit(page, `${server.url}/requests`);
  await expect(page.getByText("No request is waiting")).toBeVisible();
});
