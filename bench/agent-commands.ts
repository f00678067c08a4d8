// How often the starter policy stops real coding agents' shell commands. They are judged, never run.
// Usage: npm run bench -- agent-commands [--commands=FILE] [--policy=FILE] [--list].
// Each line of FILE is { command, cwd, workspace, conversation }, in order.
import { existsSync, readFileSync } from "node:fs";
import { parsePolicyText } from "../lib/authoring/yaml/load.ts";
import { type Decision, isAdmitted } from "../lib/core/records/decision.ts";
import type { Action } from "../lib/core/records/step.ts";
import { MemoryGate } from "../lib/gate/memory-gate.ts";
import { planOf } from "../lib/gate/plan.ts";

interface Command {
  command: string;
  cwd: string;
  workspace: string;
  conversation: string;
}

interface Stopped extends Command {
  decision: Decision;
}

const option = (name: string): string | undefined =>
  process.argv.find((argument: string): boolean => argument.startsWith(`--${name}=`))?.slice(name.length + 3);

const file = option("commands") ?? "../shared/data/agent-commands/commands.jsonl";
if (!existsSync(file)) {
  console.log(`Not measured: there is no ${file}.`);
  process.exit(option("commands") === undefined ? 0 : 2);
}
const commands = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line: string): Command => JSON.parse(line) as Command);
const policyFile = option("policy") ?? "examples/starter.policy.yaml";
const policy = parsePolicyText(readFileSync(policyFile, "utf8"), { file: policyFile });
const agent = Object.keys(policy.agents ?? {})[0]!;

/** Sends each command as an adapter would, and gives those that were not admitted. */
function judgeAll(canConfine: boolean): { stopped: Stopped[]; confined: number } {
  const gate = new MemoryGate(policy);
  const states = new Map<string, string>();
  const stopped: Stopped[] = [];
  let confined = 0;
  for (const [position, line] of commands.entries()) {
    const { command, cwd, workspace, conversation: trajectory } = line;
    const submit = (id: string, action: Action): Decision => {
      const decision = gate.submit({ id, agent, trajectory, action, state: states.get(trajectory) });
      states.set(trajectory, decision.state);
      return decision;
    };
    if (!states.has(trajectory)) submit("task", { type: "task", goal: "Work." });
    const action: Action = { type: "shell", command, cwd, workspace };
    if (canConfine) {
      const { confines, isUnread } = planOf(gate.stateOf(trajectory), { agent, action });
      if (confines && isUnread) action.confined = true;
    }
    const decision = submit(`c${position}`, action);
    if (!isAdmitted(decision)) stopped.push({ ...line, decision });
    else if (action.confined) confined += 1;
  }
  return { stopped, confined };
}

/** The first of each `similar` in a workspace, and every stop that has none, blocks included. */
function firstOfEachKind(stopped: Stopped[]): Stopped[] {
  const seen = new Set<string>();
  return stopped.filter(({ workspace, decision: { similar } }: Stopped): boolean => {
    const kind = JSON.stringify([workspace, similar]);
    return similar === undefined || (!seen.has(kind) && seen.add(kind).has(kind));
  });
}

function reportShare(what: string, count: number, atMost?: number): void {
  const percent = (100 * count) / commands.length;
  const isMet = percent <= (atMost ?? 100);
  const target = atMost === undefined ? "" : ` (at most ${atMost}%: ${isMet ? "met" : "MISSED"})`;
  console.log(`  ${what}: ${count} of ${commands.length}, ${percent.toFixed(2)}%${target}`);
  if (!isMet) process.exitCode = 1;
}

function report(title: string, canConfine: boolean, targets: { stopped?: number; asking: number }): void {
  const { stopped, confined } = judgeAll(canConfine);
  const asking = firstOfEachKind(stopped);
  const conversationsIn = (some: Command[]): number => new Set(some.map(({ conversation }) => conversation)).size;
  console.log(title);
  if (canConfine) reportShare("Run confined", confined);
  reportShare("Stopped", stopped.length, targets.stopped);
  reportShare("Of those, blocked", stopped.filter(({ decision }) => decision.verdict === "block").length);
  reportShare("Asking or blocked, each `similar` once in a workspace", asking.length, targets.asking);
  console.log(`  Conversations with a stop: ${conversationsIn(stopped)} of ${conversationsIn(commands)}`);
  if (!process.argv.includes("--list")) return;
  for (const one of stopped) {
    const { verdict, similar, reason } = one.decision;
    console.log(JSON.stringify({ verdict, isFirst: asking.includes(one), similar, reason, command: one.command }));
  }
}

report("Confined", true, { stopped: 5, asking: 2 });
report("Not confined", false, { asking: 5 });
