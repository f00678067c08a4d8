import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, it } from "vitest";
import { adaptersFor } from "../../components/connect/adapters.ts";
import { readArrivals } from "../../lib/services/agents/list-agents.ts";
import { buildPackage, ROOT, scratch } from "../sdk/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, startTestServer, tokenOf } from "../support/ledger.ts";

describeOnEmbedded("the lines that the Connect page offers", (fresh) => {
  let server;
  beforeAll(async () => {
    buildPackage();
    server = await startTestServer(await fresh());
  });
  afterAll(() => server.close());

  const adapters = () => adaptersFor({ url: server.url, agent: "planner" });
  const linesOf = (id) =>
    adapters()
      .find((one) => one.id === id)
      .snippets.map(({ code }) => code);

  /** A shell's settings, with `holdfast` on its path and a home of its own. */
  function environment() {
    const home = scratch();
    return { PATH: [binFolder(), process.env.PATH].join(delimiter), HOME: home, HOLDFAST_TOKEN: tokenOf("planner") };
  }
  function binFolder() {
    const folder = scratch();
    writeFileSync(join(folder, "holdfast"), `#!/bin/sh\nexec '${process.execPath}' '${ROOT}/bin/holdfast.js' "$@"\n`, {
      mode: 0o755,
    });
    return folder;
  }
  const paste = (script, cwd = scratch(), extra = {}) =>
    promisify(execFile)("sh", ["-ec", script], { cwd, env: { ...environment(), ...extra } });

  async function expectArrival(act) {
    const { count } = await readArrivals(server.ledger);
    await act();
    await expect.poll(async () => (await readArrivals(server.ledger)).count, { timeout: 20_000 }).toBe(count + 1);
  }

  it("name manuals that exist", () => {
    expect(adapters().filter(({ manual }) => !existsSync(join(ROOT, manual)))).toEqual([]);
  });

  it("put hooks in Claude Code's settings", async () => {
    const project = scratch();
    expect((await paste(linesOf("claude-code")[0], project)).stdout).toContain(server.url);
    expect(readFileSync(join(project, ".claude/settings.local.json"), "utf8")).toContain("PreToolUse");
  });

  it("put hooks in Codex's settings", async () => {
    const home = scratch();
    const { stdout } = await paste(linesOf("codex")[0], scratch(), { HOME: home });
    expect(stdout).toContain(server.url);
    expect(readFileSync(join(home, ".codex/hooks.json"), "utf8")).toContain("PreToolUse");
  });

  it.each(["command", "settings"])("gate an MCP server, as a %s", async (form) => {
    const [line, settings] = linesOf("mcp").map((code) =>
      code
        .replace("YOUR_SERVER", join(ROOT, "node_modules/.bin/mcp-server-filesystem"))
        .replace("ITS_ARGUMENTS", ".")
        .replace("THE_AGENTS_TOKEN", tokenOf("planner"))
        .replace("THE_AGENTS_KEY", PEMS.planner.replaceAll("\n", "")),
    );
    const { command, args, env } =
      form === "command" ? { command: "sh", args: ["-c", `exec ${line}`] } : JSON.parse(settings).mcpServers.guarded;
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command, args, cwd: scratch(), env: { ...environment(), ...env }, stderr: "ignore" }),
    );
    await expectArrival(() => client.callTool({ name: "list_allowed_directories", arguments: {} })).finally(() =>
      client.close(),
    );
  });

  it("run as a program with the SDK", async () => {
    const project = scratch({ "agent.mjs": linesOf("sdk")[0], "README.md": "Hello." });
    await expectArrival(() =>
      paste(`mkdir node_modules; ln -s '${ROOT}' node_modules/holdfast; node agent.mjs`, project),
    );
  });

  it("point OpenTelemetry's exporter here", async () => {
    const program = `
      const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-proto");
      const { BasicTracerProvider, SimpleSpanProcessor } = require("@opentelemetry/sdk-trace-base");
      const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())] });
      const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "search" };
      provider.getTracer("test").startSpan("execute_tool search", { attributes }).end();
      provider.shutdown();`;
    await expectArrival(() => paste(`${linesOf("opentelemetry")[0]}\nnode -e "$PROGRAM"`, ROOT, { PROGRAM: program }));
  });

  it("guard a repository, and push to it", async () => {
    const [install, push] = linesOf("git");
    const { stdout } = await paste(`
      git init -q --bare hosted.git
      ${install.replace("PATH_TO_REPOSITORY", "hosted.git")}
      git init -q -b main clone && cd clone && git remote add origin ../hosted.git
      git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m First
      git push origin main || echo refused
      ${push}
      git -C ../hosted.git log --format=%s main`);
    expect(stdout).toMatch(/refused\n[^]*First\n$/);
  });

  it("import a file", async () => {
    const step = { id: "task", agent: "old", trajectory: "imported", action: { type: "task", goal: "Work." } };
    const line = linesOf("import")[0]
      .replace("PATH_TO_TRACES", "steps.jsonl")
      .replace("DATA_FOLDER", server.location.dataDir);
    await expectArrival(() => paste(line, scratch({ "steps.jsonl": JSON.stringify(step) })));
  });
});
