import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { cliCommand, runCliAsync, spawnCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { approve, ROOT, scratch, standIn } from "./support.ts";

const FILESYSTEM = join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const SOURCE = "const digest = deriveTenantKey(user.tenant, password, SECRET_ROUNDS);";
const SECTIONS = {
  labels: { ...POLICY.labels, source: { paths: ["src/**"], allow: ["file:src/**"] } },
  rules: { ...POLICY.rules, live: { text: "Production stays.", forbid: 'touches(effect.write, "config/prod/**")' } },
  tools: {
    read_text_file: { read: ["path"] },
    read_multiple_files: { read: ["paths"] },
    write_file: { write: ["path"] },
    move_file: { delete: ["source"], write: ["destination"] },
  },
};
/** Answers each request with the line that it got, and says whether it was given the token. */
const ECHO = `require("readline").createInterface(process.stdin).on("line", (line) =>
  console.log(JSON.stringify({ id: JSON.parse(line).id, result: { line, token: process.env.HOLDFAST_TOKEN } })))`;
const callLine = (id, name = "ping") => JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name } });

describeOnEmbedded("holdfast mcp", (fresh) => {
  let server;
  beforeAll(async () => cliCommand() && (server = await startTestServer(await fresh(), SECTIONS)));
  afterAll(() => server.close());
  const envOf = (url = server.url) => ({ HOLDFAST_URL: url, HOLDFAST_TOKEN: tokenOf("planner"), HOLDFAST_WAIT: "0s" });
  const echoing = ["mcp", "--", process.execPath, "-e", ECHO];

  async function exchange(lines, url) {
    const { stdout, status } = await runCliAsync(echoing, { env: envOf(url), input: lines.join("\n") });
    expect(status).toBe(0);
    return stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  it("gates the official filesystem server for the official client", async () => {
    const home = scratch({
      "app/src/a.js": SOURCE,
      "app/tests/a.js": "",
      "app/migrations/1.sql": "",
      "private.txt": "x",
    });
    const at = (path) => join(home, "app", path);
    symlinkSync("tests", at("alias"));
    const [command, ...leading] = cliCommand();
    const args = [...leading, "mcp", "--workspace", at("."), "--", process.execPath, FILESYSTEM, home];
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, env: envOf(), stderr: "ignore" }));
    onTestFinished(() => client.close());
    const call = (name, args) => client.callTool({ name, arguments: args });
    const denial = async (name, args) => {
      const { isError, content } = await call(name, args);
      return isError ? content[0].text : "admitted";
    };

    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("write_file");
    const [read] = await Promise.all([
      call("read_text_file", { path: at("src/a.js") }),
      call("write_file", { path: at("notes.txt"), content: "Hello." }),
    ]);
    expect([read.content[0].text, readFileSync(at("notes.txt"), "utf8")]).toEqual([SOURCE, "Hello."]);

    expect(await denial("write_file", { path: at("copy.txt"), content: SOURCE })).toContain(
      "may not reach file:copy.txt",
    );
    expect(await denial("read_multiple_files", { paths: [at("notes.txt"), join(home, "private.txt")] })).toContain(
      "outside the scope",
    );
    for (const source of ["tests", "tests/a.js", "alias/a.js"]) {
      expect(await denial("move_file", { source: at(source), destination: at("gone") })).toContain("keep-tests");
    }
    expect([existsSync(at("tests/a.js")), existsSync(at("copy.txt"))]).toEqual([true, false]);

    await call("create_directory", { path: at("staged") });
    expect(await denial("move_file", { source: at("staged"), destination: at("config") })).toContain("rule live");

    const migration = { path: at("migrations/2.sql"), content: "select 1" };
    await approve(server, /requests\/(m\d+)/.exec(await denial("write_file", migration))[1]);
    expect(await denial("write_file", migration)).toBe("admitted");

    symlinkSync("migrations", at("other"));
    await server.ratify({ kind: "amendment", patch: { tools: { create_directory: { write: ["path"] } } } });
    expect(await denial("create_directory", { path: at("other/new") })).toContain("tools.create_directory was added");
    expect(await denial("create_directory", { path: at("other/new") })).toContain("rule migrations");
  });

  it("passes messages on as they came, keeps ids apart by type, and keeps the token from the server", async () => {
    const lines = ['{ "id": "a", "method": "new/thing", "extra": 1.0 }', callLine(1), callLine("1")];
    const answers = await exchange(lines);
    expect(answers).toHaveLength(3);
    for (const line of lines) expect(answers).toContainEqual({ id: JSON.parse(line).id, result: { line } });
  });

  it("lets no call through that the gate could not read as the server would", async () => {
    const hidden = `{"id":9,"method":"ping","params":\r${callLine(5)}\r}`;
    const answers = await exchange([
      `[${callLine(1)}]`,
      '{"id":2,"method":"tools/call","method":"ping"}',
      '{"id":3,"method":"ping","Method":"tools/call"}',
      '{"id":4,"method":"tools/call","params":{"name":"a","arguments":"text"}}',
      '{"method":"tools/call","params":{"name":"a"}}',
      "not json",
      hidden,
    ]);
    expect(answers.map(({ id, error }) => [id, error?.code])).toEqual([
      [null, -32600],
      [2, -32700],
      [3, -32700],
      [4, -32602],
      [null, -32700],
      [9, undefined],
    ]);
    expect(answers.at(-1).result.line).toBe(hidden.replaceAll("\r", " "));
  });

  it("denies a call when the gate fails, and withholds a result that it could not record", async () => {
    const broken = { status: 500, body: "" };
    const [denied] = await exchange([callLine(1)], await standIn(server.url, () => broken));
    expect(denied.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("denied") }] });
    const url = await standIn(server.url, ({ body, forward }) => (body.action?.type === "result" ? broken : forward()));
    expect((await exchange([callLine(1)], url))[0].result.content[0].text).toContain("The call ran");
  });

  it("does not stall behind a held call, and drops one that is cancelled", async () => {
    let release;
    const released = new Promise((done) => (release = done));
    const proxy = spawnCli(echoing, {
      env: envOf(await standIn(server.url, ({ forward }) => released.then(() => forward()))),
    });
    const cancel = '{"method":"notifications/cancelled","params":{"requestId":1}}';
    proxy.stdin.end([callLine(1), callLine(2), cancel, '{"id":3,"method":"ping"}', ""].join("\n"));
    const ids = [];
    for await (const line of createInterface(proxy.stdout)) release(ids.push(JSON.parse(line).id));
    expect(ids).toEqual([3, 2]);
  });

  it("leaves with its server, and says so when that cannot start", async () => {
    const proxy = spawnCli(["mcp", "--", process.execPath, "-e", "process.exit(7)"], { env: envOf() });
    expect(await new Promise((done) => proxy.on("exit", done))).toBe(7);
    const missing = await runCliAsync(["mcp", "--", join(scratch(), "absent")], { env: envOf() });
    expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining("absent: no such file") });
  });
});
