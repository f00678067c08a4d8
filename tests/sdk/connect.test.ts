import { exec } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { hooksFor } from "../../lib/sdk/hooks/settings.ts";
import { runCliAsync } from "../support/cli.ts";
import { startTestServer } from "../support/ledger.ts";
import { scratch, standIn } from "./support.ts";

const SETTINGS = ".claude/settings.local.json";
const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./lint.sh" }] };
const EXISTING = { permissions: { allow: ["Bash(echo é)"] }, hooks: { PreToolUse: [theirs], Stop: [theirs] } };

function machine(files = {}, variables = {}) {
  const name = "Ada's $app";
  const home = scratch(
    Object.fromEntries(Object.entries({ "README.md": "", ...files }).map(([path, text]) => [`${name}/${path}`, text])),
  );
  const [cwd, env] = [join(home, name), { HOME: home, XDG_CONFIG_HOME: "", ...variables }];
  const holdfast = (...args) => runCliAsync(args, { cwd, env });
  return { home, cwd, env, holdfast, settings: () => readFileSync(join(cwd, SETTINGS), "utf8") };
}

/** A machine whose gate is not running yet. */
const offline = async (files) =>
  machine(files, { HOLDFAST_TOKEN: "a-token", HOLDFAST_URL: await standIn("", () => ({ status: 500, body: "" })) });

/** Runs a hook's command as Claude Code does: through a shell, with the event as input. */
const runHook = (command, input, options) =>
  new Promise((done) =>
    exec(command, options, (error, stdout) => done({ status: error?.code ?? 0, stdout }))
      .stdin.on("error", () => {})
      .end(input),
  );

it("names the starter's founder as git does, since each teammate would read `me` as themselves", async () => {
  const { home, holdfast } = machine();
  writeFileSync(join(home, ".gitconfig"), "[user]\n\tname = Ada Example\n");
  await holdfast("init", "--starter", "--plain-key");
  expect((await holdfast("policy", "show")).stdout).toMatch(/^authorities:\n {2}me:\n {4}name: Ada Example\n/m);
});

it("goes from nothing to a gated Claude Code, where one person approves an exception", async () => {
  const { home, cwd, env, holdfast, settings } = machine();
  expect((await holdfast("init", "--starter", "--plain-key")).stdout).toMatch(
    /selfApproval[^]*holdfast serve\n.*holdfast connect claude-code/,
  );
  const server = await startTestServer({ dataDir: join(cwd, ".holdfast") }, null);
  onTestFinished(() => server.close());
  expect((await holdfast("connect", "claude-code", "--url", server.url, "--wait", "0")).status).toBe(0);

  const [{ command }] = JSON.parse(settings()).hooks.PreToolUse[0].hooks;
  const event = (line) => ({
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd,
    tool_use_id: "t",
    tool_name: "Bash",
    tool_input: { command: line },
  });
  const bash = (line) => runHook(command, JSON.stringify(event(line)), { cwd, env });
  expect(await bash("npm test")).toEqual({ status: 0, stdout: "" });
  expect((await bash("cat .env")).stdout).toContain("keep-secrets");
  expect((await bash("cat ~/.config/holdfast/connection.json")).stdout).toContain("keep-credentials");
  const [motion] = /m\d+/.exec((await bash("rm tests/a.js")).stdout);
  const keyFile = join(home, ".config/holdfast/me.key");
  expect(await holdfast("vote", motion, "approve", "--key", keyFile, "--yes")).toMatchObject({ status: 0 });
  expect(await bash("rm tests/a.js")).toEqual({ status: 0, stdout: "" });

  const config = join(home, ".config/holdfast");
  const saved = readFileSync(join(config, "connection.json"), "utf8");
  expect(settings()).not.toContain(JSON.parse(saved).token);
  expect(readFileSync(join(cwd, ".holdfast/.gitignore"), "utf8")).toBe("*\n");
  const secrets = [
    keyFile,
    join(config, "connection.json"),
    join(config, "projects", readdirSync(join(config, "projects"))[0]),
  ];
  expect(secrets.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);

  expect((await holdfast("init", "--starter", "--plain-key")).status).toBe(2);
  expect(readFileSync(join(config, "connection.json"), "utf8")).toBe(saved);
  const wrong = await runCliAsync(["connect", "claude-code", "--url", server.url], {
    cwd,
    env: { ...env, HOLDFAST_TOKEN: "wrong" },
  });
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining("token") });
});

it("gives the hook's wait a longer limit, keeps it when it connects again, and refuses what is no duration", async () => {
  const { cwd, holdfast, settings } = await offline();
  const hook = () => JSON.parse(settings()).hooks.PreToolUse[0].hooks[0];
  expect((await holdfast("connect", "claude-code", "--wait", "7d")).stdout).toContain("waits up to 7d");
  await holdfast("connect", "claude-code");
  expect(hook()).toMatchObject({ command: expect.stringContaining("--wait 7d ||"), onFailure: "block" });
  expect(hook().statusMessage).toMatch(/http:\S+\/requests /);
  expect([hook().timeout > 8 * 86_400, hook().timeout * 1000 < 2 ** 31]).toEqual([true, true]);
  const before = settings();
  expect(await holdfast("connect", "claude-code", "--wait", "1m; id")).toMatchObject({ status: 2 });
  expect(settings()).toBe(before);

  writeFileSync(join(cwd, SETTINGS), before.replace(String(hook().timeout), "120"));
  expect((await holdfast("doctor")).stdout).toContain("waits 7d, but the client gives up after 120 seconds");
});

it("keeps what the settings hold, adds itself once, and leaves again", async () => {
  const original = `${JSON.stringify(EXISTING, null, "\t")}\n`;
  const { holdfast, settings } = await offline({ [SETTINGS]: original });
  expect((await holdfast("connect", "claude-code")).stderr).toContain("every call is denied");
  const once = settings();
  expect(JSON.parse(once)).toMatchObject({
    ...EXISTING,
    hooks: { PreToolUse: [theirs, { matcher: "*" }], PostToolUse: [{}], PostToolUseFailure: [{}], Stop: [theirs] },
  });
  await holdfast("connect", "claude-code");
  expect(settings()).toBe(once);
  await holdfast("connect", "claude-code", "--remove");
  expect(settings()).toBe(original);
});

it("reads settings saved as UTF-16, through a link that stays one", async () => {
  const { cwd, holdfast, settings } = await offline({
    "shared.json": Buffer.from(`\ufeff${JSON.stringify(EXISTING)}\r\n`, "utf16le"),
    ".claude/x": "",
  });
  symlinkSync("../shared.json", join(cwd, SETTINGS));
  await holdfast("connect", "claude-code");
  expect(JSON.parse(settings()).permissions).toEqual(EXISTING.permissions);
  expect(lstatSync(join(cwd, SETTINGS)).isSymbolicLink()).toBe(true);
});

it.each(['{ "a": 1, // why\n}', '{"a":1,"a":2}', '{"hooks":{"PreToolUse":{}}}'])(
  "leaves %j as it is, and says why",
  async (text) => {
    const { holdfast, settings } = await offline({ [SETTINGS]: text });
    expect(await holdfast("connect", "claude-code")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("left as it is"),
    });
    expect(settings()).toBe(text);
  },
);

it("refuses to keep the token inside the project", async () => {
  const { home, holdfast } = await offline();
  expect((await holdfast("connect", "claude-code", "--project", home)).stderr).toContain("inside the project");
  expect(existsSync(join(home, ".config"))).toBe(false);
});

it("denies when Holdfast is no longer installed", async () => {
  const { command } = hooksFor(["PreToolUse"], { command: `${scratch()}/holdfast.js hook`, wait: "0" }).PreToolUse;
  expect((await runHook(command, "{}", {})).status).toBe(2);
});
