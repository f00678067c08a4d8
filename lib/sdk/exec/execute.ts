import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Decision, hasHappened, isAdmitted } from "../../core/records/decision.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import type { Action, Plan, ShellAction } from "../../core/records/step.ts";
import { millisecondsOf } from "../await-answer.ts";
import { confinementProblem } from "../confine/availability.ts";
import { type ConfinedOutcome, runConfined } from "../confine/run.ts";
import { settleWaiting } from "../confine/waiting.ts";
import { quoteForShell } from "../hooks/shell-words.ts";
import { untilSent } from "../local/meanwhile.ts";
import { type CommandMode, describeCommand } from "../local/on-disk.ts";
import { projectAround, Workspace } from "../local/workspace.ts";
import { endingOf } from "../local/wrapper.ts";
import { Refusal } from "../refusal.ts";
import type { AskOptions, StepSender } from "../step-sender.ts";
import { planStep, resultParts } from "../steps.ts";
import { type Command, runDirectly } from "./direct.ts";

export interface Execution extends AskOptions, Omit<Command, "cwd" | "env"> {
  cwd?: string;
  env?: Record<string, string | undefined>;
  workspace?: string;
  confine?: boolean;
  /** Sends standard error to standard output. */
  mergesOutput?: boolean;
  /** Gets each thing to tell the agent, as soon as it is known. */
  onNotice: (notice: string) => unknown;
  outsideAdvice: string;
  /** What to report as the result's content, once the command has ended. */
  output: () => string | undefined;
}

export interface Executed {
  status: number;
  changes: ConfinedOutcome["changes"] | "unmeasured";
  motion?: string;
  action: ShellAction;
  decision: Decision;
  evidence?: string;
}

/** Words that a shell would take for its own at the start of a command. */
const KEYWORD = /^(?:case|coproc|do|done|elif|else|esac|fi|for|function|if|in|select|then|time|until|while)$|=/;

/** The command line that a shell would split into exactly these words. */
export function commandLine(argv: string[]): string {
  const isPlain = (word: string, place: number): boolean =>
    /^[\w@%+=:,./-]+$/.test(word) && (place > 0 || !KEYWORD.test(word));
  return argv.map((word, place) => (isPlain(word, place) ? word : quoteForShell(word))).join(" ");
}

function modeOf(confine: boolean | undefined): CommandMode {
  const problem = confinementProblem();
  if (problem !== undefined && confine) throw new HoldfastError("unavailable", problem);
  return problem !== undefined ? "text" : confine === false ? "outside" : "confine";
}

/** Asks about a command, runs it, confined if need be, and reports its result. It throws a `Refusal` if it may not run. */
export async function execute(sender: StepSender, execution: Execution): Promise<Executed> {
  const { argv, confine, evidence, wait = "0s", onEscalation, onNotice, stdin, onOutput, outsideAdvice } = execution;
  if (!Array.isArray(argv) || !argv[0] || argv.some((word) => typeof word !== "string" || word.includes("\0"))) {
    throw new HoldfastError("invalid", 'A command is a program and its arguments, such as ["npm", "test"].');
  }
  const { connection } = sender.client;
  const waitMilliseconds = millisecondsOf(wait);
  const cwd = resolve(execution.cwd ?? execution.workspace ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new HoldfastError("invalid", `${cwd} is not a folder.`);
  const workspace = new Workspace(execution.workspace ?? projectAround(cwd));
  for (const notice of await settleWaiting({ workspace, connection })) await onNotice(notice);

  const plan = (action: Action): Promise<Plan> => planStep(connection, { ...sender.context, action });
  const described = await describeCommand(
    { command: commandLine(argv), cwd, mode: modeOf(confine) },
    { workspace, plan },
  );
  const action = confine ? { ...described, confined: true } : described;
  const admitted = sender.ask(action, { evidence, wait, onEscalation }).then((decision) => {
    if (!hasHappened(decision)) throw new Refusal(decision);
    return decision;
  });
  const step = admitted.then(({ id }) => id);
  step.catch(() => undefined);
  // The sandbox is made while the gate decides. One that had waited for a person would be out of date.
  await (action.confined && waitMilliseconds === 0 ? untilSent() : admitted);

  // `runConfined` waits for hosts and changes itself.
  const ask = (asked: Action): Promise<Decision> => sender.ask(asked, asked.type === "result" ? {} : { evidence });
  const started = execution.mergesOutput ? ["/bin/sh", "-c", 'exec "$@" 2>&1', "holdfast", ...argv] : argv;
  const command = { argv: started, cwd, env: (execution.env ?? process.env) as NodeJS.ProcessEnv, stdin, onOutput };
  const { status, changes, notice, motion } = action.confined
    ? await runConfined({
        ...command,
        ...{ step, workspace, evidence, waitMilliseconds, outsideAdvice, onNotice, onEscalation },
        gate: { ...sender.context, connection, ask },
      })
    : { ...(await runDirectly(command)), changes: "unmeasured" as const, motion: undefined };
  const decision = await admitted;
  if (notice !== undefined) await onNotice(notice);

  const ending = endingOf(status, changes);
  const executed: Executed = { status: ending.status, changes, motion, action, decision };
  try {
    for (const content of resultParts(execution.output())) {
      const result = await sender.ask({ type: "result", of: decision.id, ok: ending.ok, content });
      if (isAdmitted(result)) executed.evidence ??= result.id;
    }
  } catch (error) {
    const message = `The command ran, but the gate did not take its result. ${messageOf(error)}`;
    throw new HoldfastError(isHoldfastError(error) ? error.code : "invalid", message, {
      ran: decision.id,
      status: executed.status,
    });
  }
  return executed;
}
