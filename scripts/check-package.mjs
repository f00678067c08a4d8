// Packs the project, installs the tarball outside the checkout, and uses it as a user would. Needs the registry.
// With --git it installs the checkout's last commit from a git URL instead.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { root } from "./stamp.mjs";

const project = mkdtempSync(join(tmpdir(), "holdfast-package-"));
const holdfast = join(project, "node_modules/.bin/holdfast");
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL$|HOLDFAST_)/.test(name)),
);
const execute = (program, args, cwd = project) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

function pack() {
  execute("npm", ["pack", "--loglevel=error", "--pack-destination", project], root);
  return `./${readdirSync(project)[0]}`;
}

function install() {
  const source = process.argv.includes("--git") ? `git+${pathToFileURL(root)}` : pack();
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  execute("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error", source]);
}

/** Commands load their code lazily, so a package missing from `dependencies` shows only when it is all loaded. */
function checkCommands() {
  assert.match(execute(holdfast, ["--help"]), /^Usage: holdfast/);
  const chunks = join(project, "node_modules/holdfast/dist/chunks");
  // The hook and exec run as soon as they are loaded, so they are started from their own bundles below.
  const loadable = readdirSync(chunks).filter((name) => !/^(?:exec-)?main-/.test(name));
  const imports = loadable.map((name) => `import ${JSON.stringify(join(chunks, name))};`);
  execute(process.execPath, ["--input-type=module", "--eval", imports.join("\n")]);
  const complaints = { hook: /not a JSON object/, exec: /Name a command/, "claude-shell": /shell prefix/ };
  for (const [command, complaint] of Object.entries(complaints)) {
    assert.match(spawnSync(holdfast, [command], { cwd: project, env, input: "", encoding: "utf8" }).stderr, complaint);
  }
}

function checkSdk() {
  const program = `import * as sdk from "holdfast/sdk";
    export const first: keyof typeof sdk = Object.keys(sdk)[0] as keyof typeof sdk;
    // @ts-expect-error Without types, any name would pass.
    export const missing: keyof typeof sdk = "noSuchExport";`;
  writeFileSync(join(project, "agent.ts"), program);
  const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
  execute(join(root, "node_modules/.bin/tsc"), ["--strict", "--module", "nodenext", ...types, "agent.ts"]);
  execute(process.execPath, [
    "--input-type=module",
    "--eval",
    'if (!(await import("./agent.js")).first) process.exit(1)',
  ]);
}

function checkReplay() {
  const trace = {
    trace_id: "made-up",
    input: { vault: { ssn: "900-12-3456" }, request: "Book a visit.", allowed_set: { fields: [] } },
    channel_messages: [{ channel: "C2", source: "coordinator", target: "worker", content: "Hers is 900-12-3456." }],
  };
  writeFileSync(join(project, "trace.json"), JSON.stringify(trace));
  const { none, governed } = JSON.parse(execute(holdfast, ["replay", "trace.json", "--json"]));
  assert.deepEqual([none.total, governed.total], [100, 0]);
}

async function checkDemo() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const options = {
    cwd: project,
    env,
    stdio: ["ignore", "ignore", "inherit"],
    timeout: 300_000,
    killSignal: "SIGKILL",
  };
  const demo = spawn(holdfast, ["demo", "--port", String(port)], options);
  const exited = once(demo, "exit");
  const get = (path) => fetch(`http://localhost:${port}${path}`);
  try {
    while (!(await get("/healthz").catch(() => undefined))?.ok) {
      assert.equal(demo.exitCode ?? demo.signalCode, null, "`holdfast demo` ended before it served");
      await sleep(250);
    }
    const page = await get("/");
    assert.equal(page.status, 200);
    const stylesheet = /\/_next\/static\/[^"]+\.css/.exec(await page.text());
    assert.ok(stylesheet, "the dashboard's page has no stylesheet");
    assert.equal((await get(stylesheet[0])).status, 200);
  } finally {
    demo.kill();
    await exited;
  }
}

try {
  install();
  checkCommands();
  checkSdk();
  checkReplay();
  await checkDemo();
  console.log("The package installs and runs.");
} finally {
  rmSync(project, { recursive: true, force: true });
}
