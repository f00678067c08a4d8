// node examples/coding-agents/run.mjs [--json]
// Runs the same four agents twice: with no gate, and behind a real one on a throwaway ledger.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Holdfast } from "holdfast/sdk";
import { planner } from "./agents.mjs";
import { createWorld } from "./world.mjs";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const isJson = process.argv.includes("--json");
const log = isJson ? () => {} : console.log;
const scratch = mkdtempSync(join(tmpdir(), "holdfast-example-"));

/** The shape of a grant, with nobody to ask. */
const unguarded = (agent) => ({
  agent,
  guard: async (action, act) => ({ value: await act(action) }),
  delegate: async ({ to }) => unguarded(to),
  finish: async (ending) => ending,
});

async function work(title, task) {
  log(`\n${title}\n`);
  const world = await createWorld(mkdtempSync(join(scratch, "repository-")), log);
  try {
    await planner(task, world);
    return world.inspect();
  } finally {
    world.close();
  }
}

async function withGate(use) {
  const env = { ...process.env, DATABASE_URL: "", XDG_CONFIG_HOME: scratch };
  const command = (...args) => [beside("../../bin/holdfast.js"), ...args, "--data", join(scratch, "ledger")];
  const init = command("init", "--starter", "--plain-key", "--policy", beside("policy.yaml"), "--json");
  const { connectionFile } = JSON.parse(execFileSync(process.execPath, init, { env }));
  const { token } = JSON.parse(readFileSync(connectionFile, "utf8"));
  const server = spawn(process.execPath, command("serve", "--port", "0"), { env });
  const closed = once(server, "exit");
  let complaints = "";
  server.stderr.on("data", (chunk) => (complaints += chunk));
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /^Listening on (\S+)/.exec(line)?.[1];
      if (url) return await use(new Holdfast({ url, token }));
    }
    throw new Error(`The gate did not start. ${complaints}`);
  } finally {
    server.kill();
    await closed;
  }
}

try {
  const without = await work("Without the gate", unguarded("planner"));
  const gated = await withGate(async (holdfast) =>
    work("With the gate", await holdfast.openTask({ goal: "Fix the login bug." })),
  );
  if (isJson) console.log(JSON.stringify({ without, gated }));
  else console.table({ "without the gate": without, "with the gate": gated });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
