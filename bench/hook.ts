// The hook runs before and after every tool call, so its whole process may take at most twice as long as `node -e 0`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reportRatio, sideBySide } from "./support/ratio.ts";
import { BIN, withStarterGate } from "./support/starter-gate.ts";

const ROUNDS = 41;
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

try {
  await withStarterGate(cwd, env, measure);
} finally {
  rmSync(home, { recursive: true, force: true });
}
