// What `connect codex` does to Codex's files, and events that the real client is not easily made to send.
import { exec } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { listSteps } from "../../lib/services/review/list-activity.ts";
import { runCliAsync } from "../support/cli.ts";
import { startTestServer } from "../support/ledger.ts";
import { ROOT, scratch, stepsOf } from "./support.ts";

const CONFIG = ".codex/config.toml";
const HOOKS = ".codex/hooks.json";
const theirs = (name) => ({ matcher: "Bash", hooks: [{ type: "command", command: `./${name}.sh` }] });

let founder, server, token;
beforeAll(async () => {
  founder = mkdtempSync(join(tmpdir(), "holdfast-codex-"));
  await runCliAsync(["init", "--starter", "--plain-key"], {
    cwd: founder,
    env: { HOME: founder, XDG_CONFIG_HOME: "" },
  });
  server = await startTestServer({ dataDir: join(founder, ".holdfast") }, null);
  ({ token } = JSON.parse(readFileSync(join(founder, ".config/holdfast/connection.json"), "utf8")));
});
afterAll(async () => {
  await server?.close();
  rmSync(founder, { recursive: true, force: true });
});

function machine(files = {}, variables = {}) {
  const home = realpathSync(scratch({ "Ada's $app/a": "", "other/a": "", ...files }));
  const cwd = join(home, "Ada's $app");
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: "",
    CODEX_HOME: "",
    HOLDFAST_URL: server.url,
    HOLDFAST_TOKEN: token,
    HOLDFAST_WAIT: "0s",
  };
  // With an empty PATH, doctor finds no Codex of this machine's to start.
  const holdfast = (...args) =>
    runCliAsync(args, { cwd, env: { ...env, PATH: join(home, "no-programs"), ...variables } });
  const read = (path) => readFileSync(join(home, path), "utf8");
  const write = (path, text) => writeFileSync(join(home, path), text);
  const session = `s${Math.random().toString(36).slice(2)}`;
  const send = (event, line?) => {
    const whole = { hook_event_name: "PreToolUse", session_id: session, cwd, tool_use_id: "t", ...event };
    const command = line ?? JSON.parse(read(HOOKS)).hooks[whole.hook_event_name].at(-1).hooks[0].command;
    return new Promise((done) =>
      exec(command, { cwd, env }, (error, stdout) => done({ status: error?.code ?? 0, stdout })).stdin.end(
        JSON.stringify(whole),
      ),
    );
  };
  const connect = (...args) => holdfast("connect", "codex", ...args);
  return { home, cwd, holdfast, connect, read, write, send, steps: () => stepsOf(server, `codex.${session}`) };
}
const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });

describe("connect codex", () => {
  it.each([
    ["comments", '# mine\nmodel = "a" # why\n\n[features]\n# soon\nmemories = true\n'],
    ["a BOM, CRLF and dotted keys", '\ufeffmodel = "a"\r\nfeatures.memories = true\r\nlimit = 1.0\r\n'],
    ["trust of its own", 'model = "a"\n\n[hooks.state."plugin:stop:0:0"]\ntrusted_hash = "sha256:1"\n'],
  ])("keeps a config with %s, and restores it when the last project leaves", async (_, config) => {
    const hooks = { description: "Mine.", hooks: { PreToolUse: [theirs("lint")], Stop: [theirs("bell")] } };
    const { connect, read, holdfast } = machine({ [CONFIG]: config, [HOOKS]: JSON.stringify(hooks) });
    expect((await connect()).stdout).toMatch(/judged by their text[^]*trusts these hooks/);
    const once = [read(HOOKS), read(CONFIG)];
    expect(once.join()).not.toContain(token);
    await connect("--project", "../other");
    await connect("--remove");
    expect([read(HOOKS), read(CONFIG)]).toEqual(once);
    expect((await holdfast("doctor", "codex")).stdout).toContain("nothing is checked");
    await connect("--remove", "--project", "../other");
    expect([JSON.parse(read(HOOKS)), read(CONFIG)]).toEqual([hooks, config]);
  });

  it("moves the trust of the user's own hook when its position changes", async () => {
    const { home, connect, read, write } = machine();
    await connect();
    const settings = JSON.parse(read(HOOKS));
    settings.hooks.PreToolUse.push(theirs("trusted"), theirs("unreviewed"));
    write(HOOKS, JSON.stringify(settings));
    const key = (place) => `${join(home, HOOKS)}:pre_tool_use:${place}:0`;
    write(CONFIG, `${read(CONFIG)}\n[hooks.state."${key(1)}"]\ntrusted_hash = "sha256:theirs"\n`);
    const trust = () => [0, 1, 2].map((place) => parse(read(CONFIG)).hooks.state[key(place)]?.trusted_hash);
    const [ours] = trust();
    await connect();
    expect(trust()).toEqual(["sha256:theirs", undefined, ours]);
    await connect("--remove");
    expect(trust()).toEqual(["sha256:theirs", undefined, undefined]);
  });

  it("trusts the hooks under the real path of CODEX_HOME", async () => {
    const { home, connect, read } = machine({ "real/a": "" }, { CODEX_HOME: "../link" });
    symlinkSync("real", join(home, "link"));
    await connect();
    expect(parse(read("real/config.toml")).hooks.state).toHaveProperty([`${home}/real/hooks.json:pre_tool_use:0:0`]);
  });

  it.each(['key = "secret-value', "features = 1"])("changes nothing if the config is %s", async (config) => {
    const { home, connect, read } = machine({ [CONFIG]: config });
    const { status, stderr } = await connect();
    expect([status, read(CONFIG), existsSync(join(home, HOOKS))]).toEqual([2, config, false]);
    expect(stderr).toContain("config.toml must be TOML");
    expect(stderr).not.toContain("secret-value");
  });

  it("puts no hooks in the project", async () => {
    const { cwd, connect } = machine();
    expect((await connect("--settings", HOOKS)).stderr).toContain("outside the project");
    expect(existsSync(join(cwd, ".codex"))).toBe(false);
  });

  it.each([
    [CONFIG, "hooks = false", "switches hooks off"],
    [CONFIG, "unified_exec_tty = true", "type into running commands"],
    [`Ada's $app/${CONFIG}`, "hooks = false", "switches hooks off"],
    [`Ada's $app/${CONFIG}`, "unified_exec_tty = true", "type into running commands"],
  ])("warns, and doctor fails, when %s has %s", async (file, line, fault) => {
    const { connect, holdfast, read } = machine({ [file]: `[features]\n${line}\n` });
    expect((await connect()).stderr).toContain(fault);
    expect(read(file)).toContain(line);
    expect(await holdfast("doctor")).toMatchObject({ status: 1, stdout: expect.stringContaining(fault) });
  });

  it("is not doctor's concern in a project that only Claude Code is connected in", async () => {
    const { connect, holdfast } = machine();
    await connect("--project", "../other");
    await holdfast("connect", "claude-code");
    expect((await holdfast("doctor")).stdout).toMatch(/^Claude Code in (?![^]*Codex)/);
  });
});

describe("hook codex", () => {
  it("records a command's outcome as not known, and lists it so", async () => {
    const { connect, send, steps } = machine();
    await connect();
    await send(bash("npm test"));
    await send({ ...bash("npm test"), hook_event_name: "PostToolUse", tool_response: "Exit code: 0\n" });
    const [, command, result] = await steps();
    expect(result.terms).toEqual({ of: command.id });
    const { rows } = await listSteps(server.ledger, {});
    expect(rows.find(({ index }) => index === result.index).target).toBe(`of ${command.id}, outcome not known`);
  });

  it("stops citing an MCP call's success once it has been made again with no result", async () => {
    const { connect, send, steps } = machine();
    await connect();
    const check = { tool_name: "mcp__ci__check", tool_input: {} };
    await send(check);
    await send({ ...check, hook_event_name: "PostToolUse", tool_response: { content: [] } });
    await send(check);
    await send(bash("ls"));
    const [, , result, again, later] = await steps();
    expect([result.terms.ok, again.evidence, later.evidence ?? []]).toEqual([true, [result.id], []]);
  });

  it("judges a patch again if it is not the one that its command was read as", async () => {
    const { connect, send } = machine({ "Ada's $app/tests/a.js": "" });
    await connect();
    const patch = (line) => `*** Begin Patch\n${line}\n*** End Patch`;
    expect(await send(bash(`apply_patch <<'EOF'\n${patch("*** Delete File: a")}\nEOF`))).toEqual({
      status: 0,
      stdout: "",
    });
    const other = { tool_name: "apply_patch", tool_input: { command: patch("*** Delete File: tests/a.js") } };
    expect((await send({ ...other, tool_use_id: "u", parent_tool_use_id: "t" })).stdout).toContain("keep-tests");
  });

  it("takes no file on another machine for the agent's own", async () => {
    const { connect, send } = machine();
    await connect();
    const patch = (line) => ({
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\n${line}\n*** End Patch` },
      tool_target_is_remote: true,
    });
    expect((await send(patch("*** Add File: tests/a.js\n+1"))).stdout).toBe("");
    expect((await send(patch("*** Delete File: tests/a.js"))).stdout).toContain("keep-tests");
  });

  it("denies when its list of projects is gone, but does not keep a sub-agent from stopping", async () => {
    const { home, connect, send } = machine();
    await connect();
    rmSync(join(home, ".config/holdfast/codex.json"));
    expect(await send(bash("ls"))).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("holdfast connect codex"),
    });
    expect(await send({ hook_event_name: "SubagentStop", agent_id: "a" })).toMatchObject({ status: 1 });
  });

  it("can be wired by hand, and judges a command where it runs", async () => {
    const { cwd, send } = machine();
    const workflows = join(cwd, ".github/workflows");
    mkdirSync(workflows, { recursive: true });
    const line = `'${process.execPath}' '${join(ROOT, "bin/holdfast.js")}' hook codex`;
    expect((await send({ ...bash("echo a > ci.yml"), cwd: workflows }, line)).stdout).toContain("review-ci");
  });
});
