// The whole of `holdfast claude-shell CONNECTION PROJECT [WAIT] LINE`, bundled alone. The shell prefix runs it for each
// command of the agent's. Every way out of here but an admission leaves the command not run.
import { resolve } from "node:path";
import type { Decision } from "../../core/records/decision.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import type { Action } from "../../core/records/step.ts";
import { statOf } from "../confine/folders.ts";
import { Captured } from "../exec/captured.ts";
import { runDirectly } from "../exec/direct.ts";
import { Conversation } from "../hooks/conversation.ts";
import { chosenWait } from "../hooks/timeouts.ts";
import { quoteForShell, shellWords } from "../hooks/shell-words.ts";
import { readConnectionFile } from "../local/credentials.ts";
import { denialText, linkOf } from "../local/denial.ts";
import { subjectOf } from "../local/evidence.ts";
import { notifyPerson } from "../local/notify.ts";
import { describeCommand } from "../local/on-disk.ts";
import { pathWithin, realPath, Workspace } from "../local/workspace.ts";
import { otherWorktrees } from "../local/worktrees.ts";
import { endingOf, mergesOutput, NOT_DONE } from "../local/wrapper.ts";
import { Refusal } from "../refusal.ts";
import { isStale } from "../steps.ts";
import { commandIn, shellFor } from "./prefix.ts";
import { takeTicket, type Ticket } from "./tickets.ts";

const GATE_MILLISECONDS = 120_000;
const OUTSIDE_ADVICE =
  "If it cannot work confined, call Bash with dangerouslyDisableSandbox: true, which asks a person to approve a run outside.";

interface Place {
  conversation: Conversation;
  workspace: Workspace;
  waitMilliseconds: number;
  onEscalation: (decision: Decision) => void;
}

function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** For a command that no hook saw: a skill's, one typed after `!`, or one that another hook rewrote. */
async function askNow(command: string, { conversation, workspace }: Place): Promise<Ticket> {
  const actor = await conversation.open(workspace);
  const plan = conversation.plan.bind(conversation, actor);
  const { action, decision } = await conversation.admit(actor, () =>
    describeCommand({ command, cwd: process.cwd(), mode: "confine" }, { workspace, plan }),
  );
  return { actor, id: decision.id, subject: subjectOf(action), confined: action.confined === true };
}

/** Where a leading `cd` goes. The client never stays in a worktree beside the project, so commands for one begin so. */
function folderOfWork(command: string, workspace: Workspace): string {
  const [program, target, ...others] = shellWords(command.split(/&&|[;\n]/, 1)[0]!) ?? [];
  if (program !== "cd" || target === undefined || others.length > 0) return process.cwd();
  const folder = target.startsWith("~") ? workspace.absolute(target) : resolve(target);
  const trees = [workspace.root, ...otherWorktrees(workspace.root)];
  const isFolder = statOf(`${folder}/`)?.isDirectory();
  return isFolder && trees.some((tree) => pathWithin(tree, realPath(folder)) !== undefined)
    ? realPath(folder)
    : process.cwd();
}

/** Reports the result too, since only this process sees a background command end. */
async function runInConfinement(
  { line, command }: { line: string; command: string },
  ticket: Ticket,
  { conversation, workspace, waitMilliseconds, onEscalation }: Place,
): Promise<number> {
  const { runConfined } = await import("../confine/run.ts");
  const { connection, trajectory } = conversation;
  const { actor } = ticket;
  const captured = new Captured();
  const ask = (action: Action): ReturnType<Conversation["ask"]> =>
    conversation.ask(actor, action).then((decision) => {
      // Asking has taken the new state token, which says that the model was shown the changed rules.
      if (isStale(decision)) tell(denialText(decision, connection.url));
      return decision;
    });
  const opening = `${mergesOutput() ? "exec 2>&1; " : ""}cd ${quoteForShell(process.cwd())} || exit;`;
  const { status, changes, notice } = await runConfined({
    argv: [shellFor(line), "-c", `${opening} ${line}`],
    cwd: folderOfWork(command, workspace),
    ...{ step: ticket.id, workspace, evidence: conversation.evidence(), outsideAdvice: OUTSIDE_ADVICE },
    gate: { connection, trajectory, agent: actor.agent, grant: actor.grant, ask },
    ...{ waitMilliseconds, onEscalation, onNotice: tell },
    onOutput(chunk, stream): void {
      captured.add(chunk, stream);
      process[stream].write(chunk);
    },
  });
  if (notice !== undefined) tell(`\n${notice}`);
  const ending = endingOf(status, changes);
  await conversation
    .report(ticket, { ok: ending.ok, content: workspace.shortenPaths(captured.all) })
    .catch((error: unknown) => tell(`The command ran, but Holdfast could not record its result. ${messageOf(error)}`));
  return ending.status;
}

async function main([connectionFile, project, ...rest]: string[]): Promise<number> {
  const [line, wait = "0s"] = rest.reverse();
  if (!connectionFile || !project || line === undefined) {
    throw new HoldfastError(
      "invalid",
      "claude-shell is run by the shell prefix that holdfast connect claude-code writes.",
    );
  }
  const session = process.env.CLAUDE_CODE_SESSION_ID || `shell-${process.ppid}`;
  const credentials = readConnectionFile(connectionFile);
  const waitMilliseconds = chosenWait(wait);
  // Past its own limit the client moves a command to the background and shows the model its output, with this line.
  const onEscalation = (decision: Decision): void => {
    if (waitMilliseconds === 0) return;
    tell(`Holdfast: ${decision.reason}\nWaiting for a person to answer at ${linkOf(decision, credentials.url)}`);
    notifyPerson(decision, credentials.url);
  };
  const gate = {
    ...credentials,
    milliseconds: GATE_MILLISECONDS,
    wait: { until: Date.now() + waitMilliseconds, onEscalation },
  };
  const place = {
    conversation: new Conversation({ client: "claude", session }, gate),
    workspace: new Workspace(project),
    ...{ waitMilliseconds, onEscalation },
  };
  const command = commandIn(line) ?? line;
  try {
    const ticket = takeTicket(place.conversation.notes, command) ?? (await askNow(command, place));
    if (ticket.confined) return await runInConfinement({ line, command }, ticket, place);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(denialText(error.decision, place.conversation.connection.url));
    return NOT_DONE;
  }
  const { status, notice } = await runDirectly({
    argv: [shellFor(line), "-c", line],
    cwd: process.cwd(),
    env: process.env,
  });
  if (notice !== undefined) tell(notice);
  return status;
}

// A reader that has left must not end a command whose changes are yet to be judged.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
// Should the work never settle, Node would end with status 0.
process.exitCode = NOT_DONE;
main(process.argv.slice(3)).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    tell(`Holdfast: ${messageOf(error)} If this goes on, ask the user to run holdfast doctor.`);
    process.exitCode = NOT_DONE;
  },
);
