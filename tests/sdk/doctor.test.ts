import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { Connection } from "../../lib/sdk/connection.ts";
import { nodeTransport } from "../../lib/sdk/local/node-transport.ts";
import { runCliAsync, spawnCli } from "../support/cli.ts";
import { standIn } from "./support.ts";

const SETTINGS = ".claude/settings.local.json";
const home = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-doctor-")));
const env = { HOME: home, XDG_CONFIG_HOME: "", XDG_STATE_HOME: "", CLAUDE_CONFIG_DIR: "", CODEX_HOME: "" };
let [server, url, projects] = [undefined, "", 0];

function repository(files = {}) {
  const cwd = join(home, `app ${++projects}`);
  const write = (path, text) => (
    mkdirSync(dirname(join(cwd, path)), { recursive: true }),
    writeFileSync(join(cwd, path), text)
  );
  for (const [path, text] of Object.entries({ "README.md": "", ...files })) write(path, text);
  const git = (...args) => execFileSync("git", args, { cwd, env: { ...process.env, ...env }, encoding: "utf8" });
  git("init", "-q");
  git("add", "-A");
  git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Start");
  const holdfast = (...args) => runCliAsync(args, { cwd, env });
  function edit(path, change) {
    const value = JSON.parse(readFileSync(path.startsWith("/") ? path : join(cwd, path), "utf8"));
    change(value);
    writeFileSync(path.startsWith("/") ? path : join(cwd, path), JSON.stringify(value));
  }
  return { cwd, git, holdfast, write, edit };
}

async function connected() {
  const project = repository();
  const { stdout } = await project.holdfast("connect", "claude-code");
  return { ...project, stdout, token: /^Token: (.*)/m.exec(stdout)[1] };
}

beforeAll(async () => {
  const { cwd, holdfast } = repository();
  await holdfast("init", "--starter", "--plain-key");
  server = spawnCli(["serve", "--port", "0"], { cwd, env });
  server.stderr.resume();
  url = await new Promise((found) =>
    server.stdout.on("data", (text) => /Listening on (\S+)/.test(text) && found(RegExp.$1)),
  );
});

afterAll(async () => {
  if (server.kill()) await once(server, "exit");
  rmSync(home, { recursive: true, force: true });
});

describe("a gate on another port, before any connect", () => {
  it("is where exec goes, also with the saved token in HOLDFAST_TOKEN", async () => {
    const { cwd } = repository();
    const saved = JSON.parse(readFileSync(join(home, ".config/holdfast/connection.json"), "utf8"));
    expect(saved.url).toBe(url);
    for (const variables of [env, { ...env, HOLDFAST_TOKEN: saved.token }]) {
      const ran = await runCliAsync(["exec", "echo", "here"], { cwd, env: variables });
      expect(ran).toEqual({ status: 0, stdout: "here\n", stderr: "" });
    }
  });

  it("is named to whoever looks for its ledger in another project", async () => {
    const { stderr } = await repository().holdfast("invite", "me");
    expect(stderr).toContain(`For the gate that is running, add --data '${join(home, "app 1/.holdfast")}'`);
  });

  it("sends an agent's link to a motion on to the name that people sign in under", async () => {
    const path = "/sign-in?next=%2Fmotions%2Fm12";
    const { headers } = await fetch(url + path, { redirect: "manual" });
    expect(headers.get("location")).toBe(url.replace("127.0.0.1", "localhost") + path);
  });
});

it("says at once that a running gate is not founded, and then that it is down", async () => {
  const { cwd } = repository();
  const own = { ...env, XDG_CONFIG_HOME: join(home, "unfounded") };
  mkdirSync(join(own.XDG_CONFIG_HOME, "holdfast"), { recursive: true });
  const unfounded = spawnCli(["serve", "--port", "0"], { cwd, env: own });
  onTestFinished(() => void unfounded.kill());
  unfounded.stderr.resume();
  const at = await new Promise((found) =>
    unfounded.stdout.on("data", (text) => /Listening on (\S+)/.test(text) && found(RegExp.$1)),
  );
  let requests = 0;
  const transport = (request) => (requests++, nodeTransport(request));
  const connection = new Connection({ url: at, token: "t", transport, milliseconds: 5000, attempts: 1 });
  const ask = () => connection.call("/api/v1/policy", undefined, () => true);
  await expect(ask()).rejects.toThrow("A person has to found it");
  expect(requests).toBe(1);
  expect((await runCliAsync(["invite", "me"], { cwd, env: own })).stderr).toContain("Finish founding it");
  unfounded.kill();
  await once(unfounded, "exit");
  const down = await runCliAsync(["exec", "true"], { cwd, env: { ...own, HOLDFAST_URL: at, HOLDFAST_TOKEN: "t" } });
  expect(down.stderr).toContain("Check that holdfast serve is running");
});

describe("connect", () => {
  it("finds the gate's port from a second repository, and leaves git nothing to add", async () => {
    const { stdout, git, holdfast } = await connected();
    expect(stdout).toContain(`now asks ${url} `);
    expect(JSON.parse(readFileSync(join(home, ".config/holdfast/connection.json"), "utf8")).url).toBe(url);
    expect(git("status", "--porcelain")).toBe("");
    const doctor = await holdfast("doctor");
    expect(doctor.stdout).toMatch(/ok +The hook asked about `cat .*`, and the gate refused it/);
    expect(doctor.stdout).toMatch(/ok +Steps are signed/);
    expect(doctor).toMatchObject({ status: 0, stdout: expect.not.stringContaining("fault") });
  });

  it("keeps its paths out of a settings file that git tracks, until it is removed", async () => {
    const { git, holdfast } = repository({ [SETTINGS]: "{}\n" });
    expect((await holdfast("connect", "claude-code")).stderr).toMatch(/^Note: git tracks .* skip-worktree[^\n]*\n$/);
    expect(git("status", "--porcelain")).toBe("");
    await holdfast("connect", "claude-code", "--remove");
    expect([git("status", "--porcelain"), git("ls-files", "-t", SETTINGS)]).toEqual(["", `H ${SETTINGS}\n`]);
  });
});

describe("hooks that an earlier connect wired", () => {
  it("pass, with a note of what is missing", async () => {
    const { holdfast, edit } = await connected();
    edit(SETTINGS, ({ hooks }) => delete hooks.UserPromptSubmit && delete hooks.SessionEnd);
    const { status, stdout } = await holdfast("doctor");
    expect([status, ...stdout.match(/no hook at \w+/g)]).toEqual([
      0,
      "no hook at UserPromptSubmit",
      "no hook at SessionEnd",
    ]);
  });
});

describe("doctor", () => {
  const preToolUse = (settings) => settings.hooks.PreToolUse[0];
  const rewrite = (from, to) => (settings) => {
    const [hook] = preToolUse(settings).hooks;
    hook.command = hook.command.replace(from, to);
  };

  it.each([
    ["no hooks", ({ write }) => write(SETTINGS, "{}"), /nothing is checked. Run: holdfast connect claude-code/],
    ["a comment in the settings", ({ write }) => write(SETTINGS, "{} // hooks"), /no comments.*Mend the file/],
    [
      "a narrowed hook",
      ({ edit }) => edit(SETTINGS, (all) => (preToolUse(all).matcher = "Bash")),
      /every call at PreToolUse. Run:/,
    ],
    [
      "hooks switched off",
      ({ edit }) => edit(SETTINGS, (all) => (all.disableAllHooks = true)),
      /disableAllHooks.*drop it/,
    ],
    [
      "a Node that is gone",
      ({ edit }) => edit(SETTINGS, rewrite(/^\S+/, "/gone/node")),
      /\/gone\/node, which is gone.*Run:/,
    ],
    [
      "a hook that fails",
      ({ edit }) => edit(SETTINGS, rewrite(" hook ", " hook --old ")),
      /The hook fails.*options.*Run:/,
    ],
    [
      "a gate that is not founded yet",
      async ({ edit, token }) => {
        const unfounded = await standIn("", ({ path }) =>
          path === "/healthz" ? { body: { founded: false } } : { status: 500, body: "" },
        );
        edit(token, (saved) => (saved.url = unfounded));
      },
      /no ledger yet. Finish founding/,
    ],
    ["no token", ({ token }) => rmSync(token), /token's file cannot be read.*Run:/],
    [
      "a wrong token",
      ({ edit, token }) => edit(token, (saved) => (saved.token = "x")),
      /does not accept.*Set HOLDFAST_TOKEN/,
    ],
    [
      "a gate that has moved",
      ({ edit, token }) => edit(token, (saved) => (saved.url = `${url}/elsewhere`)),
      /No gate answers.*One is running at http.*Run:/,
    ],
  ])("names the cause and the fix for %s", async (_, harm, expected) => {
    const project = await connected();
    await harm(project);
    const { status, stdout } = await project.holdfast("doctor", "claude-code");
    expect(stdout).toMatch(expected);
    expect(status).toBe(1);
  });

  it("sees that a project was copied", async () => {
    const { cwd, holdfast } = await connected();
    cpSync(cwd, `${cwd} copy`, { recursive: true });
    expect((await holdfast("doctor", "--project", `${cwd} copy`)).stdout).toContain("moved or copied. Run:");
  });

  it("does not take a stop for proof, and says when the gate is down", async () => {
    const { holdfast } = await connected();
    const [key, data] = [join(home, ".config/holdfast/me.key"), join(home, "app 1/.holdfast")];
    const stop = await holdfast("stop", "--all", "--key", key, "--data", data);
    expect(stop.status, stop.stderr).toBe(0);
    expect((await holdfast("doctor")).stdout).toMatch(/fault +The gate refuses the agent's conversations/);
    server.kill();
    await once(server, "exit");
    expect(readdirSync(join(home, ".config/holdfast/gates"))).toEqual([]);
    expect(await holdfast("doctor")).toMatchObject({ status: 1, stdout: expect.stringContaining("holdfast serve") });
  });
});
