import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { randomHex } from "../../lib/core/crypto/hash.ts";
import { cliCommand, runCliAsync, spawnCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { approve, changeRules, ROOT, scratch, standIn, stepsOf } from "./support.ts";

// The events here are written by hand. tests/clients runs the real client.
const KEY = "sk-EXAMPLEEXAMPLEEXAMPLE00";
const SOURCE = "const digest = deriveTenantKey(user.tenant, password, SECRET_ROUNDS);";
const SECTIONS = {
  labels: { ...POLICY.labels, source: { paths: ["src/**"], allow: ["user", "file:src/**"] } },
  rules: {
    ...POLICY.rules,
    tested: {
      text: "A release cites a passing run.",
      when: 'touches(effect.write, "RELEASE")',
      needs: 'cited.ok && touches(cited.run, "pytest")',
    },
  },
};

describeOnEmbedded("the Claude Code hook", (fresh) => {
  let server;
  beforeAll(async () => cliCommand() && (server = await startTestServer(await fresh(), SECTIONS)));
  afterAll(() => server.close());

  function conversation({ agent = "planner", url = server.url, args = [] } = {}) {
    const home = scratch({ "app/src/login.js": SOURCE, "app/tests/a.js": "", "app/migrations/1.sql": "" });
    const [project, session] = [join(home, "app"), randomHex(8)];
    const env = {
      HOME: home,
      XDG_CONFIG_HOME: "",
      CLAUDE_PROJECT_DIR: project,
      HOLDFAST_URL: url,
      HOLDFAST_TOKEN: tokenOf(agent),
    };
    const raw = (input) => runCliAsync(["hook", ...args], { env, input });
    const send = (event) =>
      raw(JSON.stringify({ session_id: session, cwd: project, permission_mode: "default", ...event }));

    /** `denial` is the reason shown to the model. `done` and `failed` send the call's later event. */
    async function call(tool_name, tool_input, extra = {}) {
      const event = { tool_name, tool_input, tool_use_id: `toolu_${randomHex(8)}`, ...extra };
      const { status, stdout, stderr } = await send({ hook_event_name: "PreToolUse", ...event });
      const output = stdout === "" ? undefined : JSON.parse(stdout).hookSpecificOutput;
      if (output)
        expect(output).toEqual({
          hookEventName: "PreToolUse",
          permissionDecision: "deny",
          permissionDecisionReason: expect.any(String),
        });
      else expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return {
        status,
        denial: output?.permissionDecisionReason,
        done: (tool_response = {}) => send({ hook_event_name: "PostToolUse", ...event, tool_response }),
        failed: (error) => send({ hook_event_name: "PostToolUseFailure", ...event, error }),
      };
    }
    const bash = (command, extra) => call("Bash", { command, description: randomHex(4) }, extra);
    const write = (path, extra) => call("Write", { file_path: join(project, path), content: "text" }, extra);
    const trajectory = `claude.${session}`;
    return { home, project, env, trajectory, raw, send, call, bash, write, steps: () => stepsOf(server, trajectory) };
  }

  it("maps each tool onto a step of one trajectory, also when the first calls come at once", async () => {
    const { call, project, steps } = conversation();
    const calls = await Promise.all([
      call("Read", { file_path: `${project}/README.md` }),
      call("Edit", { file_path: `${project}/a.js`, old_string: "a", new_string: "b" }),
      call("MultiEdit", { file_path: `${project}/b.js`, edits: [{ new_string: "b" }] }),
      call("NotebookEdit", { notebook_path: `${project}/c.ipynb`, new_source: "1" }),
      call("Grep", { pattern: "x", path: `${project}/tests` }),
      call("Glob", { pattern: "migrations/*.sql" }),
      call("WebFetch", { url: "https://docs.example.com/a", prompt: "Summarise." }),
      call("mcp__issues__create", { title: "A bug" }),
      call("Monitor", { command: "tail -f app.log" }),
    ]);
    expect(calls.map(({ denial }) => denial).filter(Boolean)).toEqual([]);
    const effects = (await steps()).map(({ effect: e }) => `${e.type} ${e.read ?? e.write ?? e.fetch ?? e.call ?? ""}`);
    expect(effects.sort()).toEqual([
      "file.read README.md",
      "file.read migrations/**",
      "file.read tests/**",
      "file.write a.js",
      "file.write b.js",
      "file.write c.ipynb",
      "http docs.example.com",
      "shell app.log",
      "task ",
      "tool mcp__issues__create",
    ]);
  });

  it("tells the model the rule and how to propose a change, however the path is spelled", async () => {
    const { bash, project } = conversation();
    for (const [command, cwd] of [
      [`rm ${project}/tests/a.js`],
      [`cd ${project} && rm -r tests`],
      ["rm a.js", `${project}/tests`],
    ]) {
      const { denial } = await bash(command, cwd && { cwd });
      expect(denial).toMatch(/keep-tests \(“Tests are never deleted.”\)[^]*\/motions\/new/);
    }
    expect((await bash(`cd ${project} && ls ${project}/src`)).denial).toBeUndefined();
  });

  it("judges a file by where its links lead", async () => {
    const { call, write, project, home } = conversation();
    symlinkSync("migrations", join(project, "folder"));
    symlinkSync("migrations/new.sql", join(project, "dangling"));
    symlinkSync(home, join(project, "out"));
    mkdirSync(join(project, "migrations/deep"));
    symlinkSync("migrations/deep", join(project, "deep"));
    expect((await write("folder/new/2.sql")).denial).toContain("rule migrations");
    expect((await write("dangling")).denial).toContain("rule migrations");
    expect((await write("out/.bashrc")).denial).toContain("write ~/.bashrc is outside");
    expect((await call("Write", { file_path: `${project}/deep/../2.sql`, content: "" })).denial).toContain(
      "two places",
    );
    expect((await call("Glob", { pattern: "../*" })).denial).toContain("outside");
  });

  it("takes emptying a file for deleting it", async () => {
    const { call, project } = conversation();
    const file_path = join(project, "tests/b.js");
    writeFileSync(file_path, "one();\r\ntwo();\r\n");
    const calls = await Promise.all([
      call("Write", { file_path, content: "\n" }),
      call("Edit", { file_path, old_string: "one();\ntwo();", new_string: "" }),
      call("Edit", { file_path, old_string: "one();", new_string: "" }),
      call("Write", { file_path: join(project, "tests/__init__.py"), content: "" }),
    ]);
    expect(calls.map(({ denial }) => /keep-tests/.test(denial ?? ""))).toEqual([true, true, false, false]);
  });

  it("reaches a gate by its host name too", async () => {
    const { bash } = conversation({ url: server.url.replace("127.0.0.1", "localhost") });
    expect((await bash("rm -r tests")).denial).toContain("keep-tests");
  });

  it("judges a monitor's WebSocket by its host", async () => {
    const { call, steps } = conversation();
    await call("Monitor", { ws: { url: "wss://docs.example.com/feed" } });
    expect((await steps()).at(-1).effect).toMatchObject({ type: "http", fetch: ["docs.example.com"] });
  });

  it("sends PowerShell to a person", async () => {
    expect((await conversation().call("PowerShell", { command: "ri 'tests'" })).denial).toContain("inline code");
  });

  it("cites results by itself, and only the latest of a command", async () => {
    const { bash, call, write } = conversation();
    await (await call("Bash", { command: "pytest", run_in_background: true })).done();
    expect((await write("RELEASE")).denial).toContain("needs evidence");
    expect(await (await bash("pytest")).done({ stdout: "1 passed" })).toEqual({ status: 0, stdout: "", stderr: "" });
    expect((await write("RELEASE")).denial).toBeUndefined();
    await (await bash("pytest")).failed("Exit code 1");
    expect((await write("RELEASE")).denial).toContain("needs evidence");
    // The client calls status 1 a success if the last program is grep.
    await (await bash("pytest && grep x a")).done({ returnCodeInterpretation: "No matches found" });
    expect((await write("RELEASE")).denial).toContain("needs evidence");
  });

  it.each(["Read", "Grep"])("keeps what %s showed of a labelled file from a host, and off the disk", async (tool) => {
    const { call, project, home } = conversation();
    const file_path = `${project}/src/login.js`;
    if (tool === "Read")
      await (await call(tool, { file_path })).done({ type: "text", file: { filePath: file_path, content: SOURCE } });
    else await (await call(tool, { pattern: "digest" })).done({ mode: "content", content: `${file_path}:1:${SOURCE}` });
    const url = `https://search.example.com/?q=${encodeURIComponent(SOURCE)}`;
    expect((await call("WebFetch", { url })).denial).toContain("label source may not reach");
    const notes = readdirSync(join(home, ".config"), { recursive: true, withFileTypes: true }).filter((one) =>
      one.isFile(),
    );
    expect(notes.map((one) => readFileSync(join(one.parentPath, one.name), "utf8")).join()).not.toMatch(
      /SECRET|test-token/,
    );
  });

  it("links an escalation to its motion, and the retry finds the exception once", async () => {
    const { bash } = conversation();
    const attempt = async () => (await bash("touch migrations/2.sql")).denial;
    const [link, motion] = /http:\S+\/requests\/(m\d+)/.exec(await attempt());
    expect(await attempt()).toContain(link);
    await approve(server, motion);
    expect(await attempt()).toBeUndefined();
    expect(await attempt()).toMatch(new RegExp(`requests/(?!${motion}\\b)m`));
  });

  it("shows changed rules to the model before it goes on, though a read came first", async () => {
    const { call, write, project } = conversation();
    await write("a");
    const name = await changeRules(server);
    expect((await call("Read", { file_path: `${project}/a` })).denial).toBeUndefined();
    expect((await write("a")).denial).toContain(`Rule ${name} holds.`);
    expect((await write("a")).denial).toBeUndefined();
  });

  it("carries on in the same trajectory after its notes are deleted", async () => {
    const { write, home, steps } = conversation();
    await write("a");
    rmSync(join(home, ".config"), { recursive: true });
    expect((await write("b")).denial).toBeUndefined();
    expect(await steps()).toHaveLength(3);
  });

  it("holds up nothing on a trial run", async () => {
    const { bash, call, steps } = conversation({ agent: "trial" });
    expect((await bash("rm -r tests")).denial).toBeUndefined();
    expect((await call("Agent", { prompt: KEY })).denial).toBeUndefined();
    expect((await steps()).map(({ verdict }) => verdict)).toEqual(["admit", "block", "redact"]);
  });

  describe("sub-agents", () => {
    const as = (agent_id) => ({ agent_id, agent_type: "Explore" });

    it("act under a delegation each, which can be revoked alone", async () => {
      const { call, write, steps, trajectory } = conversation();
      for (const prompt of ["One.", "Two."]) await call("Agent", { prompt, subagent_type: "Explore" });
      await Promise.all(["a1", "a2", "b1", "b2"].map((name) => write(name, as(name[0]))));
      const all = await steps();
      const under = (name) => all.find(({ effect }) => effect.write?.[0] === name).under;
      expect([under("a2"), under("b2")]).toEqual([under("a1"), under("b1")]);
      expect([under("a1"), under("b1")].sort()).toEqual([all[1].id, all[2].id].sort());
      expect(all.at(-1).agent).toBe("planner.Explore");
      await server.ratify({ kind: "revocation", target: { trajectory, grant: under("a1") } });
      expect((await write("c", as("a"))).denial).toContain("revoked");
      expect((await write("c", as("b"))).denial).toBeUndefined();
    });

    it("get a delegation when no Agent call was seen, and never a finished one's", async () => {
      const { call, write, steps } = conversation();
      await (await call("Task", { prompt: "One.", subagent_type: "Explore" })).done({ agentId: "gone" });
      expect((await write("a", as("late"))).denial).toBeUndefined();
      const [delegation, step] = (await steps()).slice(-2);
      expect([delegation.effect.type, step.under]).toEqual(["delegate", delegation.id]);
    });

    it("never get a prompt that the gate redacted", async () => {
      const { denial } = await conversation().call("Agent", { prompt: `Log in with ${KEY}.` });
      expect(denial).toContain("Log in with [redacted:api-key].");
      expect(denial).not.toContain(KEY);
    });
  });

  describe("denies", () => {
    it.each([
      ["the connection drops", () => "drop"],
      ["the gate never answers", () => "hang"],
      ["the answer is nonsense", () => ({ body: { verdict: "admit" } })],
      ["the gate fails", () => ({ status: 500, body: "" })],
    ])("when %s", async (_, handle) => {
      const { bash } = conversation({ url: await standIn(server.url, handle), args: ["--timeout", "1"] });
      expect(await bash("ls")).toMatchObject({ status: 2, denial: expect.stringContaining("could not check") });
    });

    it("when the gate is halted, with the gate's reason", async () => {
      const body = { error: { code: "halted", message: "The ledger has gone back." } };
      const url = await standIn(server.url, () => ({ status: 503, headers: { "retry-after": "1" }, body }));
      expect((await conversation({ url }).bash("ls")).denial).toContain("The ledger has gone back.");
    });

    it.each([
      [{ agent: "nobody" }, "token"],
      [{ agent: "worker" }, "may not open tasks"],
      [{ args: ["--connection", "/missing.json"] }, "missing.json"],
      [{ args: ["--unknown"] }, "options"],
    ])("with %j", async (options, cause) => expect((await conversation(options).bash("ls")).denial).toContain(cause));

    it("input that it cannot read, without quoting it", async () => {
      const { raw, call } = conversation();
      for (const input of ["", `{"a": ${KEY}`, "{}"]) {
        expect(await raw(input)).toMatchObject({ status: 2, stderr: expect.not.stringContaining("sk-") });
      }
      expect((await call("Bash", { command: ["rm"] })).status).toBe(2);
    });

    it("when its input never ends", async () => {
      const child = spawnCli(["hook", "--timeout", "0.2"]);
      expect(await new Promise((done) => child.on("exit", done))).toBe(2);
    });
  });

  it("loads node:crypto only when it needs it", () => {
    expect(readFileSync(join(ROOT, "dist/hook.cjs"), "utf8")).not.toMatch(/^var .*"node:crypto"/m);
  });

  it("loads no package", () => {
    expect(readFileSync(join(ROOT, "dist/hook.cjs"), "utf8")).not.toMatch(
      /^\/\/ .*node_modules|\bfetch\(|require\("(?!node:)/m,
    );
  });
});
