import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { randomHex } from "../../core/crypto/hash.ts";
import { DOCTORS_FILE } from "../../core/records/names.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import { CLIENT_SECONDS } from "../../sdk/hooks/timeouts.ts";
import { parseQuietly } from "../../sdk/parse-quietly.ts";
import { shellWord } from "../output.ts";
import type { Trial } from "./client.ts";

export interface Ran {
  status: number | string;
  stdout: string;
  stderr: string;
}

export function runProgram(
  [program = "", ...args]: string[],
  { cwd, env, input = "" }: { cwd: string; env: Record<string, string>; input?: string },
): Promise<Ran> {
  return new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env, HOLDFAST_WAIT: "0s" }, timeout: CLIENT_SECONDS * 1000 };
    execFile(program, args, options, (error, stdout, stderr) =>
      done({ status: error ? (error.code ?? error.signal ?? 1) : 0, stdout, stderr: stderr || (error?.message ?? "") }),
    )
      .stdin?.on("error", () => {})
      .end(input);
  });
}

export type Probed =
  | { outcome: "refused" | "admitted"; command: string }
  /** `stopped` if the gate refused the conversation, before it came to the call. */
  | { outcome: "stopped" | "failed"; cause: string };

/** Gives the configured hook one event, as the client would. */
export function sendEvent({ client, settings, wiring, session }: Trial, event: JsonObject): Promise<Ran> {
  const cwd = wiring.workspace.root;
  const { argv, env } = client.launch?.(settings, wiring.command) ?? {
    argv: ["/bin/sh", "-c", wiring.command],
    env: {},
  };
  return runProgram(argv, { cwd, env, input: JSON.stringify({ ...event, session_id: session, cwd }) });
}

/** Asks the hook about a command. Nothing runs the command. */
export async function askHook(trial: Trial, command: string): Promise<{ denial?: string; failure?: string }> {
  const call = { tool_use_id: randomHex(4), tool_name: "Bash", tool_input: { command } };
  const { status, stdout, stderr } = await sendEvent(trial, { hook_event_name: "PreToolUse", ...call });
  if (status !== 0) return { failure: stderr.trim().split("\n")[0] || `It ended with status ${status}.` };
  const printed = parseQuietly(stdout);
  const output = isJsonObject(printed) && isJsonObject(printed.hookSpecificOutput) ? printed.hookSpecificOutput : {};
  return output.permissionDecision === "deny" ? { denial: String(output.permissionDecisionReason).split("\n")[0] } : {};
}

export async function probeHook(trial: Trial): Promise<Probed> {
  const command = `cat ${shellWord(join(dirname(trial.wiring.connection), DOCTORS_FILE))}`;
  const { denial, failure } = await askHook(trial, command);
  if (failure !== undefined) return { outcome: "failed", cause: failure };
  if (denial === undefined) return { outcome: "admitted", command };
  // The same answer for a command that does nothing would not be about the call.
  const control = await askHook(trial, "true");
  return control.denial === denial ? { outcome: "stopped", cause: denial } : { outcome: "refused", command };
}
