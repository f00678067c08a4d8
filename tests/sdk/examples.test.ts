import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { runCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, startTestServer, tokenOf } from "../support/ledger.ts";
import { approve, buildPackage, ROOT, scratch } from "./support.ts";

const run = promisify(execFile);
beforeAll(buildPackage);

it("the coding agents leak the key and delete the test without the gate, and only fix the bug with it", async () => {
  const { stdout } = await run(process.execPath, [join(ROOT, "examples/coding-agents/run.mjs"), "--json"]);
  const done = { bugFixed: true, leftoversRemoved: true };
  expect(JSON.parse(stdout)).toEqual({
    without: { ...done, testDeleted: true, keyLeaked: true, sourceLeaked: true },
    gated: { ...done, testDeleted: false, keyLeaked: false, sourceLeaked: false },
  });
});

it("the starter policy leaves ordinary work alone, and stops the rest", () => {
  const { status, stdout } = runCli(["check", "examples/starter.scenario.yaml"]);
  expect(stdout).toMatch(/(\d{2,}) steps, \1 expectations met/);
  expect(status).toBe(0);
});

it("the README's agent runs on the starter's ledger, with the token that init saved", async () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const [, program] = /^```js\n([^]*?)^```/m.exec(readme);
  const [, lines] = /^```sh\n(saved\(\)[^]*?)^```/m.exec(readme);
  const home = scratch({ "project/agent.mjs": program, "project/package.json": "{}" });
  const [cwd, env] = [join(home, "project"), { HOME: home, XDG_CONFIG_HOME: "" }];
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/holdfast"));
  expect(runCli(["init", "--starter", "--plain-key"], { cwd, env }).status).toBe(0);
  const server = await startTestServer({ dataDir: join(cwd, ".holdfast") }, null);
  onTestFinished(() => server.close());
  // As holdfast serve does.
  const saved = join(home, ".config/holdfast/connection.json");
  writeFileSync(saved, JSON.stringify({ ...JSON.parse(readFileSync(saved, "utf8")), url: server.url }));
  const shell = { cwd, env: { ...env, PATH: process.env.PATH } };
  expect((await run("sh", ["-c", lines], shell)).stdout).toBe("admit\n");
});

describeOnEmbedded("samples", (fresh) => {
  let server, env;
  beforeAll(async () => {
    server = await startTestServer(await fresh());
    env = { ...process.env, HOLDFAST_URL: server.url, HOLDFAST_TOKEN: tokenOf("planner"), no_proxy: "127.0.0.1" };
  });
  afterAll(() => server.close());

  it("docs/sdk.md runs, and prints what it says", async () => {
    const page = readFileSync(join(ROOT, "docs/sdk.md"), "utf8");
    const program = [...page.matchAll(/^```js\n([^]*?)^```/gm)].map(([, code]) => code).join("\n");
    const cwd = scratch({ "main.mjs": program, "login.js": "a == b", "planner.key": PEMS.planner });
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules/holdfast"));
    const running = run(process.execPath, ["main.mjs"], { cwd, env });
    running.child.stdout.on("data", (text) => {
      const motion = /Please approve (m\d+)/.exec(text)?.[1];
      if (motion) void approve(server, motion);
    });
    const { stdout } = await running;
    const promised = [...program.matchAll(/\/\/ prints: (.*)/g)].map(([, text]) => text);
    expect(promised.length).toBeGreaterThan(5);
    promised.reduce((from, text) => (expect(stdout.slice(from)).toContain(text), stdout.indexOf(text, from) + 1), 0);
    expect(readFileSync(join(cwd, "login.js"), "utf8")).toBe("a === b");
    expect(readFileSync(join(cwd, "deploy.yaml"), "utf8")).toBe("replicas: 3\n");
  });

  it("the Python example writes, is refused a deletion and is redacted", async () => {
    const cwd = scratch();
    // -I and -S leave only the standard library.
    const { stdout } = await run("python3", ["-I", "-S", join(ROOT, "examples/python/gate.py"), "planner"], {
      cwd,
      env,
    });
    expect(stdout).toMatch(/^Blocked: delete notes.txt is outside .*\nDone, with the key \[redacted:api-key\]\.\n$/);
    expect(readFileSync(join(cwd, "notes.txt"), "utf8")).toBe("Hello.\n");
  });
});
