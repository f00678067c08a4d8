// The whole of `holdfast hook`, bundled alone. A client lets a call through when a hook crashes or runs out of
// time, so every way out of here but an admission is a denial.
import { writeSync } from "node:fs";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { serveClaudeCode } from "../claude-code/hook.ts";
import { serveCodex } from "../codex/hook.ts";
import { projectHolding, readProjectList } from "../codex/projects.ts";
import { findCredentials } from "../local/credentials.ts";
import { denialText } from "../local/denial.ts";
import { Refusal } from "../refusal.ts";
import type { Adapter, Reply } from "./adapter.ts";
import { parseInput, textAt } from "./input.ts";
import { noteEvent } from "./note-events.ts";
import { TimeLimit } from "./time-limit.ts";
import { DEFAULT_SECONDS, MAX_SECONDS, NOTE_SECONDS } from "./timeouts.ts";

const ADAPTERS = new Map<string, Adapter>([
  ["claude-code", serveClaudeCode],
  ["codex", serveCodex],
]);

const BLOCKING_STATUS = 2;
const MAX_REASON_LENGTH = 50_000;
let event = "PreToolUse";

function print({ denial, context }: Reply, onWritten?: () => void): void {
  const fitted = (text: string): string => text.slice(0, MAX_REASON_LENGTH).toWellFormed();
  const output =
    denial === undefined
      ? { additionalContext: fitted(context ?? "") }
      : { permissionDecision: "deny", permissionDecisionReason: fitted(context ? `${denial}\n\n${context}` : denial) };
  process.stdout.write(`${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...output } })}\n`, onWritten);
}

/** A status of 2 would throw the person's prompt away, and anything printed would go to the model. */
function giveUpNote(error: unknown): never {
  try {
    writeSync(2, `Holdfast could not record this event. ${messageOf(error).slice(0, 2000)}\n`);
  } finally {
    process.exit(0);
  }
}

function fail(error: unknown): never {
  if (NOTE_SECONDS.has(event)) giveUpNote(error);
  try {
    const hasRun = event !== "PreToolUse";
    const opening = hasRun
      ? "The call ran, but Holdfast could not record its result."
      : "Holdfast could not check this call, so it is denied.";
    const reason = `${opening} ${messageOf(error).slice(0, 2000)} If this goes on, tell the user.`;
    writeSync(2, `${reason}\n`);
    if (!hasRun) print({ denial: reason });
  } finally {
    process.exit(BLOCKING_STATUS);
  }
}

/** Node's own parser would cost more to load than these few options are worth. */
function parseOptions(
  args: string[],
): Partial<Record<"client" | "connection" | "project" | "projects" | "timeout" | "wait", string>> {
  const words = args.flatMap((word) => /^(--\w+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  if (words[0]?.startsWith("-") === false) words.unshift("--client");
  const options: Record<string, string> = {};
  for (let at = 0; at < words.length; at += 2) {
    const [name, value] = [/^--(client|connection|projects?|timeout|wait)$/.exec(words[at]!)?.[1], words[at + 1]];
    if (!name || !value)
      throw new HoldfastError(
        "invalid",
        "Its options are --client, --connection, --project, --projects, --timeout and --wait.",
      );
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
  const limit = new TimeLimit({ milliseconds, wait: options.wait }, () =>
    fail(`There was no decision within ${seconds} seconds.`),
  );
  const adapter = ADAPTERS.get(options.client ?? "claude-code");
  if (!adapter) throw new HoldfastError("invalid", `--client is one of ${[...ADAPTERS.keys()].join(", ")}.`);
  const input = parseInput(await readInput());
  event = textAt(input, "hook_event_name");
  if (options.projects !== undefined) {
    // The hook starts in the conversation's folder. The event's is the command's own, which the model chooses.
    const connected = projectHolding([process.cwd(), textAt(input, "cwd")], readProjectList(options.projects));
    if (!connected) process.exit(0);
    Object.assign(options, connected);
  }
  if (options.client === "codex") options.project ??= process.cwd();
  const project = options.project ?? ((!options.client && process.env.CLAUDE_PROJECT_DIR) || textAt(input, "cwd"));
  const credentials = findCredentials(options);
  const url = credentials.url.replace(/\/+$/, "");
  const settings = { ...credentials, project, milliseconds, wait: limit.waitAt(url) };
  const noteSeconds = NOTE_SECONDS.get(event);
  if (noteSeconds !== undefined) {
    setTimeout(() => fail(`There was no answer within ${noteSeconds} seconds.`), noteSeconds * 1000);
    await noteEvent(options.client === "codex" ? "codex" : "claude", input, settings);
    process.exit(0);
  }
  const reply = await adapter(input, settings).catch((error: unknown): Reply => {
    if (error instanceof Refusal) return { denial: denialText(error.decision, url) };
    throw error;
  });
  // With nothing to flush, an admission need not wait for Node to wind down.
  if (reply.denial === undefined && !reply.context) process.exit(0);
  limit.end();
  // A look at a request that a slow gate has not answered must not keep the hook alive.
  print(reply, () => process.exit(0));
}

process.on("uncaughtException", fail);
main().catch(fail);
