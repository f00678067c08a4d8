// The hook runs before and after every tool call, so its whole process may take at most twice as long as `node -e 0`.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { reportRatio, sideBySide } from "./support/ratio.ts";

const ROUNDS = 41;
const BIN = join(import.meta.dirname, "../bin/holdfast.js");
const home = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
const cwd = join(home, "project");
// Nothing is inherited: a setting such as NODE_EXTRA_CA_CERTS slows every start of Node, and would flatter the ratio.
const env = { HOME: home } as unknown as NodeJS.ProcessEnv;

function node(args: string[], input: string = ""): void {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: "utf8" });
  if (status !== 0 || stdout !== "") throw new Error(`The call was not admitted: ${stdout}${stderr}`);
}

async function measure(): Promise<void> {
  const calls = { PreToolUse: 0, PostToolUse: 0 };
  const hook = (event: keyof typeof calls): void => {
    const call = calls[event]++;
    const input = {
      hook_event_name: event,
      session_id: "bench",
      cwd,
      tool_use_id: `toolu_${call}`,
      tool_name: "Bash",
      tool_input: { command: `cd ${cwd} && npm test -- case-${call} 2>&1 | tail -20` },
      tool_response: { stdout: "1 passed\n".repeat(20), stderr: "" },
    };
    node([BIN, "hook"], JSON.stringify(input));
  };
  // The contenders change places, so each result needs its call to be a round ahead.
  hook("PreToolUse");
  const { baseline, before, after } = await sideBySide(
    { baseline: () => node(["-e", "0"]), before: () => hook("PreToolUse"), after: () => hook("PostToolUse") },
    ROUNDS,
  );
  reportRatio("Before a call, against node -e 0", { ours: before, baseline, unit: "ms", atMost: 2 });
  reportRatio("After a call, against node -e 0", { ours: after, baseline, unit: "ms", atMost: 2 });
}

mkdirSync(cwd);
execFileSync(process.execPath, [BIN, "init", "--starter", "--plain-key"], { cwd, env });
const server = spawn(process.execPath, [BIN, "serve", "--port", "0"], { cwd, env });
const exited = once(server, "exit");
try {
  for await (const line of createInterface(server.stdout)) {
    env.HOLDFAST_URL = /^Listening on (\S+)/.exec(line)?.[1];
    if (env.HOLDFAST_URL) break;
  }
  if (!env.HOLDFAST_URL) throw new Error("The gate did not start.");
  await measure();
} finally {
  server.kill();
  await exited;
  rmSync(home, { recursive: true, force: true });
}
