import type { Action, ChangesAction, ShellAction } from "../../core/records/step.ts";
import type { EscalatedStep } from "../../services/motions/read-escalated.ts";

/** Every line of the agent's text is marked, so that none can pass for ours. */
function quoted(text: string): string[] {
  return text.split("\n").map((line) => `  | ${line}`);
}

function shellLines({ command, cwd, workspace, confined }: ShellAction): string[] {
  const how = confined === undefined ? "" : confined ? ", confined" : ", OUTSIDE confinement";
  const places = [workspace && `Project: ${workspace}`, cwd && `Folder: ${cwd}`];
  return [`It would run this command${how}:`, ...quoted(command), ...places.filter((line) => line !== undefined)];
}

/** Deletions come last, where a long list leaves them on the screen. */
function changesLines(
  { creates = [], writes = [], deletes = [], workspace }: ChangesAction,
  command?: string,
): string[] {
  return [
    "It would apply these changes to the project:",
    ...creates.map((path) => `  | create ${path}`),
    ...writes.map((path) => `  | change ${path}`),
    ...deletes.map((path) => `  | delete ${path}`),
    `In all: ${creates.length} created, ${writes.length} changed, ${deletes.length} deleted.`,
    ...(workspace === undefined ? [] : [`Project: ${workspace}`]),
    ...(command === undefined ? [] : ["The gate says that this command made them:", ...quoted(command)]),
  ];
}

function actionLines(action: Action, command?: string): string[] {
  if (action.type === "shell") return shellLines(action);
  if (action.type === "changes") return changesLines(action, command);
  const { type, content, ...rest } = action as Action & { content?: string };
  return [
    `It would admit this ${type} action:`,
    ...quoted(JSON.stringify(rest, null, 2)),
    ...(content === undefined ? [] : ["With this content:", ...quoted(content)]),
  ];
}

function originLines({ request, project, branch, user }: EscalatedStep["origin"]): string[] {
  const facts = [project && `project ${project}`, branch && `branch ${branch}`, user && `user ${user}`].filter(Boolean);
  return [
    ...(facts.length > 0 ? [`Its adapter reports: ${facts.join(", ")}`] : []),
    ...(request === undefined ? [] : ["The agent was asked:", ...quoted(request)]),
  ];
}

/** Lines that the caller still has to escape. `digestAt` has checked an action that comes with its salt. */
export function escalatedLines({
  action,
  why,
  reasons,
  effect,
  isCut,
  salt,
  command,
  origin,
}: EscalatedStep): string[] {
  // The gate's sentence quotes no content, and so leaves out the text of a task's rule.
  const unquoted = reasons.filter(({ rule, text }) => rule !== undefined && !why.includes(text));
  const reason = [
    `Why the gate asked: ${why}`,
    ...unquoted.flatMap(({ rule, text }) => [`In the words of ${rule}:`, ...quoted(text)]),
  ];
  if (!action) return [`Its content is erased or altered. The gate recorded this effect: ${effect}`, ...reason];
  const unchecked = isCut
    ? "ONLY THE START of the action is shown, on the gate's word. A vote is for all of it."
    : "The action is shown on the gate's word: it can be checked only by a voter, while the motion is open and nothing is masked.";
  return [
    ...originLines(origin),
    ...actionLines(action, command),
    ...reason,
    salt === undefined ? unchecked : "The action matches the motion's digest.",
  ];
}
