// The whole of `holdfast hook`, bundled alone. Claude Code lets a call through when a hook crashes or runs out of
// time, so every way out of here but an admission is a denial.
import { writeSync } from "node:fs";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { findCredentials } from "../local/credentials.ts";
import { serveEvent } from "./hook.ts";
import { parseToolEvent, type ToolEvent } from "./input.ts";
import { DEFAULT_SECONDS, MAX_SECONDS } from "./timeouts.ts";

const BLOCKING_STATUS = 2;
const MAX_REASON_LENGTH = 50_000;
let event: ToolEvent | undefined;

function printDenial(reason: string): void {
  const permissionDecisionReason = reason.slice(0, MAX_REASON_LENGTH).toWellFormed();
  const output = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason };
  process.stdout.write(`${JSON.stringify({ hookSpecificOutput: output })}\n`);
}

function fail(error: unknown): never {
  try {
    const hasRun = event !== undefined && event.event !== "PreToolUse";
    const opening = hasRun
      ? "The call ran, but Holdfast could not record its result."
      : "Holdfast could not check this call, so it is denied.";
    const reason = `${opening} ${messageOf(error).slice(0, 2000)} If this goes on, tell the user.`;
    writeSync(2, `${reason}\n`);
    if (!hasRun) printDenial(reason);
  } finally {
    process.exit(BLOCKING_STATUS);
  }
}

/** Node's own parser would cost more to load than these three options are worth. */
function parseOptions(args: string[]): { connection?: string; project?: string; timeout?: string } {
  const words = args.flatMap((word) => /^(--\w+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const options: Record<string, string> = {};
  for (let at = 0; at < words.length; at += 2) {
    const [name, value] = [/^--(connection|project|timeout)$/.exec(words[at]!)?.[1], words[at + 1]];
    if (!name || !value) throw new HoldfastError("invalid", "Its options are --connection, --project and --timeout.");
    options[name] = value;
  }
  return options;
}

function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  process.stdin.on("data", (chunk: Buffer) => chunks.push(chunk));
  return new Promise((done) => process.stdin.on("end", () => done(Buffer.concat(chunks).toString())));
}

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(3));
  const seconds = Number(options.timeout ?? DEFAULT_SECONDS);
  if (!(seconds > 0 && seconds <= MAX_SECONDS)) {
    throw new HoldfastError("invalid", `--timeout is in seconds, and at most ${MAX_SECONDS}.`);
  }
  const milliseconds = seconds * 1000;
  const watchdog = setTimeout(() => fail(`There was no decision within ${seconds} seconds.`), milliseconds);
  event = parseToolEvent(await readInput());
  if (event) {
    const project = options.project ?? (process.env.CLAUDE_PROJECT_DIR || event.cwd);
    const denial = await serveEvent(event, { ...findCredentials(options), project, milliseconds });
    // An admission prints nothing: `allow` would skip the user's own permission prompt.
    // With nothing to flush, it also need not wait for Node to wind down.
    if (denial === undefined) process.exit(0);
    printDenial(denial);
  }
  clearTimeout(watchdog);
}

process.on("uncaughtException", fail);
main().catch(fail);
