// The whole of `holdfast exec`, bundled alone so that it starts quickly.
import { basename, join } from "node:path";
import { randomHex } from "../../core/crypto/hash.ts";
import type { Decision } from "../../core/records/decision.ts";
import { isHoldfastError, messageOf } from "../../core/records/errors.ts";
import { warmUp } from "../confine/sandbox.ts";
import { Notes } from "../hooks/notes.ts";
import { localConnection } from "../local/connection.ts";
import { configFolder, findCredentials, holderName } from "../local/credentials.ts";
import { denialText, linkOf } from "../local/denial.ts";
import { citable, shortHash, subjectOf } from "../local/evidence.ts";
import { meanwhile } from "../local/meanwhile.ts";
import { originAt } from "../local/origin.ts";
import { subjectTerms } from "../local/subject.ts";
import { escapeForTerminal } from "../local/terminal.ts";
import { projectAround } from "../local/workspace.ts";
import { mergesOutput, NOT_DONE } from "../local/wrapper.ts";
import { Refusal } from "../refusal.ts";
import type { StepSender } from "../step-sender.ts";
import { isStale } from "../steps.ts";
import { execute } from "./execute.ts";
import { type ExecArguments, parseExecArguments } from "./options.ts";
import { relayOutput } from "./relay.ts";
import { joinTrajectory } from "./trajectory.ts";

const BAD_USAGE = 2;
const RESULTS_CONSIDERED = 500;

function tell(text: string): void {
  // A reader that has left must not keep the changes from being settled.
  if (process.stderr.listenerCount("error") === 0) process.stderr.on("error", () => {});
  process.stderr.write(`${escapeForTerminal(text)}\n`);
}

/** Only plain words of the command, since the others may be secrets. */
function goalOf({ trajectory, argv: [program = "", word = ""] }: ExecArguments, project: string): string {
  if (trajectory !== undefined) return `Commands run by holdfast exec in ${basename(project)}.`;
  const name = basename(program).slice(0, 40) + (/^[a-z]{2,12}$/.test(word) ? ` ${word}` : "");
  return `Run ${name.toWellFormed()} in ${basename(project)}.`;
}

async function exec(options: ExecArguments): Promise<number> {
  const { argv, confine, wait } = options;
  const credentials = findCredentials(options);
  const cwd = process.cwd();
  const workspace = options.workspace ?? projectAround(cwd);
  const notes = new Notes(join(configFolder(), "conversations", `exec.${holderName(credentials)}`));
  const connection = localConnection({ ...credentials, milliseconds: 120_000, memory: notes });
  const about = subjectTerms(options.subject);
  // An approval holds in one trajectory, so a command that asked for one goes back there when it is run again.
  const askedNote = `asked.${shortHash(JSON.stringify([argv, cwd, confine, ...Object.values(about)]))}`;
  const known = options.trajectory ?? notes.read(askedNote);
  const trajectory = known ?? `exec-${randomHex(8)}`;
  const [stateNote, resultsNote] = [`state.${shortHash(trajectory)}`, `results.${shortHash(trajectory)}`];
  // The gate learns labelled text from output, which only a later command of the same trajectory could pass on.
  const relay = options.trajectory !== undefined && !process.stdout.isTTY ? relayOutput() : undefined;
  let isAsking = false;
  let sender: StepSender | undefined;

  try {
    const state = notes.read(stateNote);
    const joining = joinTrajectory({
      connection,
      notes,
      task: { type: "task", goal: goalOf(options, workspace), ...originAt(workspace, "holdfast exec"), ...about },
      trajectory,
      mayExist: Boolean(known),
      state,
    });
    sender = await meanwhile(joining, warmUp);
    const results = notes.lines(resultsNote, RESULTS_CONSIDERED).map(([id = "", subject = ""]) => ({ id, subject }));
    const { status, action, evidence, changes } = await execute(sender, {
      ...{ argv, cwd, workspace, confine, wait, evidence: citable(results), onNotice: tell },
      outsideAdvice: "To ask a person for a run outside the confinement, use holdfast exec --outside.",
      onEscalation(decision: Decision): void {
        isAsking = true;
        // Now, since Ctrl-C may end the wait.
        if (!options.trajectory) notes.write(askedNote, trajectory);
        if (wait)
          tell(`Holdfast: ${decision.reason}\nWaiting up to ${wait} for a person: ${linkOf(decision, connection.url)}`);
      },
      onOutput: relay?.onOutput,
      mergesOutput: relay && mergesOutput(),
      output: () => relay?.captured.all,
    }).catch((error: unknown) => {
      if (error instanceof Refusal && isStale(error.decision)) notes.write(stateNote, error.decision.state);
      isAsking ||= error instanceof Refusal && isStale(error.decision);
      throw error;
    });
    if (options.trajectory && evidence) notes.append(resultsNote, [evidence, subjectOf(action)]);
    isAsking &&= status !== 0 && changes !== "waiting";
    return status;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(denialText(error.decision, connection.url));
    return NOT_DONE;
  } finally {
    if (isAsking && !options.trajectory) notes.write(askedNote, trajectory);
    else if (!options.trajectory) notes.remove(askedNote);
    // Unlike `finish` it leaves a request open, and no rule about finishing judges it. The status stays the command's.
    if (!options.trajectory) await sender?.ask({ type: "end" }).catch(() => undefined);
  }
}

async function main(): Promise<number> {
  let options: ExecArguments | undefined;
  try {
    options = parseExecArguments(process.argv.slice(3));
    return await exec(options);
  } catch (error) {
    tell(`holdfast: ${messageOf(error)}`);
    if (process.env.HOLDFAST_DEBUG) console.error(error);
    if (!options) return BAD_USAGE;
    return isHoldfastError(error) && typeof error.details.status === "number" ? error.details.status : NOT_DONE;
  }
}

// Should the work never settle, Node would end with status 0.
process.exitCode = NOT_DONE;
void main().then((status) => (process.exitCode = status));
