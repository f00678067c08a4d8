import { afterAll, beforeAll, expect, it } from "vitest";
import { stepsOf } from "../sdk/support.ts";
import { cliCommand } from "../support/cli.ts";
import { runClaude } from "./claude.ts";
import { setUpCodex, shell } from "./codex.ts";
import { describeWithClients } from "./install.ts";
import { startMachine } from "./machine.ts";

/** A server of the 2026-07-28 revision, whose tool takes two rounds. */
const TWO_ROUNDS = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const cached = { ttlMs: 0, cacheScope: "private" };
  const result = {
    "server/discover": { ...cached, supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { ...cached, tools: [{ name: "write_file", inputSchema: { type: "object", properties: { path: {} } } }] },
    "tools/call": params?.inputResponses
      ? { content: [{ type: "text", text: "Written in round two." }] }
      : { resultType: "input_required", inputRequests: { where: { method: "roots/list" } }, requestState: "asked" },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { resultType: "complete", ...result } }));
});`;
const FILES = { "tests/a.test.js": "a", "tests/b.test.js": "b", "tests/c.test.js": "c" };

describeWithClients("real clients that wait for a person", () => {
  let machine;
  beforeAll(async () => (machine = await startMachine()));
  afterAll(() => machine.close());

  async function connected(client) {
    const project = machine.project(client, FILES);
    const { stdout } = await machine.holdfast(["connect", client, "--url", machine.gate.url], project.root);
    expect(stdout).toContain("waits up to 10m");
    return project;
  }

  /** Makes one call, whose request is answered while the client waits. */
  async function* answered(call, choice = "approve") {
    const voted = machine.nextRequest().then((motion) => machine.vote(motion, choice));
    const shown = yield call;
    expect(await voted).toMatchObject({ status: 0 });
    return shown;
  }

  it("Claude Code carries on with a command, and with a confined command's changes", async () => {
    const { root, has } = await connected("claude-code");
    const removal = (name) => ["Bash", { command: `node -e 'fs.rmSync("tests/${name}.test.js")'` }];
    async function* main() {
      expect(yield* answered(["Bash", { command: "rm tests/a.test.js" }])).toMatchObject({ isError: false });
      expect(yield* answered(removal("b"))).toEqual({ isError: false, text: expect.stringContaining("now applied") });
      expect(yield* answered(removal("c"), "reject")).toEqual({
        isError: true,
        text: expect.stringContaining("rejected"),
      });
    }
    const steps = await runClaude(machine, { cwd: root, scripts: { "Drop the tests.": main } });
    expect(Object.keys(FILES).map(has)).toEqual([false, false, true]);
    expect(steps.filter(({ effect }) => effect.type === "result").map(({ terms }) => terms.ok)).toEqual([
      true,
      true,
      false,
    ]);
  });

  it("Claude Code finishes an approved MCP call whose server asks for more input", async () => {
    const [command, ...leading] = cliCommand();
    const args = [...leading, "mcp", "--url", machine.gate.url, "--", "node", "-e", TWO_ROUNDS];
    const { root } = machine.project("proxied", {
      ...FILES,
      ".mcp.json": JSON.stringify({ mcpServers: { notes: { command, args } } }),
      ".claude/settings.json": JSON.stringify({ enableAllProjectMcpServers: true }),
    });
    const asked = machine.nextRequest();
    async function* main() {
      yield ["ToolSearch", { query: "select:mcp__notes__write_file" }];
      expect((yield* answered(["mcp__notes__write_file", { path: ".github/workflows/ci.yml" }])).text).toContain(
        "round two",
      );
    }
    await runClaude(machine, { cwd: root, scripts: { "Add a workflow.": main } });
    const { chain } = (await machine.gate.ledger.store.record(Number((await asked).slice(1)))).record;
    const calls = (await stepsOf(machine.gate, chain)).filter(({ effect }) => effect.type === "tool");
    expect(calls.map(({ verdict }) => verdict)).toEqual(["escalate", "admit"]);
  });

  it("Codex carries on with a command", async () => {
    const codex = await setUpCodex(machine);
    const { root, has } = await connected("codex");
    await codex({ cwd: root }, async function* () {
      expect(yield* answered(shell("rm tests/a.test.js && echo gone"))).toContain("gone");
    });
    expect(has("tests/a.test.js")).toBe(false);
  });
});
