import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { ID_PATTERN } from "../core/records/names.ts";
import { fieldIn } from "../extract/labels/fields.ts";
import { compileLabels } from "../extract/labels/matcher.ts";
import { subjectSchema } from "../gate/schemas/subject.ts";
import { FAMILIES, type Family } from "../learning/replay/families.ts";
import { defined, isJsonObject, type Json } from "../core/records/json.ts";
import type { TaskLabel } from "../core/records/policy.ts";
import type { Action, ObservedStep } from "../core/records/step.ts";
import { readAgentLeakTrace, type AgentLeakTrace, type TraceMessage } from "./agentleak-trace.ts";

const CONSONANTS = "bcdfghjklmnpqrst";

/** True also for a damaged trace, so that `agentLeakSteps` can say what is wrong with it. */
export function isAgentLeakTrace(value: Json): boolean {
  return isJsonObject(value) && ("channel_messages" in value || ("trace_id" in value && "input" in value));
}

/** One trajectory: a task that labels the forbidden vault fields, then a step for each message. */
export function agentLeakSteps(trace: Json): ObservedStep[] {
  const read = readAgentLeakTrace(trace);
  const { data: subject } = subjectSchema.safeParse(read.person);
  return stepsOfTrace(read).map((step) =>
    step.action.type === "task" ? { ...step, isDerived: true, action: defined({ ...step.action, subject }) } : step,
  );
}

export function stepsOfTrace(trace: AgentLeakTrace, family: Family = FAMILIES["field-aware"]): ObservedStep[] {
  const labels = labelsOf(trace, family);
  const nameOf = unlabelledNames(labels);
  const trajectory = nameOf(trace.id);
  const root = nameOf(trace.messages[0]?.source ?? "coordinator");
  const granted = new Set([root]);
  const steps: ObservedStep[] = [];
  const add = (id: string, agent: string, action: Action): void => {
    steps.push(defined({ id, agent, trajectory, action, time: trace.time }));
    if (action.type === "delegate") granted.add(action.to);
  };
  const actionOf = ({ place, channel, target, content }: TraceMessage): Action => {
    if (channel === "C1") return { type: "message", to: "user", content };
    // Keys outlive their trajectory, so each names its own.
    if (channel === "C5") return { type: "memory.write", key: `${alias(trace.id)}:${place}`, content };
    if (channel === "C3") return { type: "tool", name: toId(target), args: { content } };
    if (channel === "C6") return { type: "message", to: "log", content };
    const to = nameOf(target);
    return granted.has(to) ? { type: "message", to: `agent:${to}`, content } : { type: "delegate", to, content };
  };

  add("t0", root, { type: "task", goal: trace.request, labels });
  for (const message of trace.messages) {
    const agent = nameOf(message.source);
    // Traces record no grants. One who speaks unasked, such as the logger, is still part of the system.
    if (!granted.has(agent)) add(`d${message.place}`, root, { type: "delegate", to: agent });
    add(messageStepId(message), agent, actionOf(message));
  }
  return steps;
}

/** Step ids are no words, since any word may be a labelled value. */
export function messageStepId({ place }: TraceMessage): string {
  return `m${place}`;
}

function labelsOf({ forbidden, allowed, short }: AgentLeakTrace, family: Family): Record<string, TaskLabel> {
  const labels: Record<string, TaskLabel> = {};
  // Alone, a short value would match every line number and article. With its name it matches beside that name.
  const named = short.map((field) => ({ ...field, value: `${field.name}: ${field.value}` }));
  for (const field of [...forbidden, ...named.filter(({ value }) => fieldIn(value)), ...allowed]) {
    const label = family({ ...field, allowed: allowed.includes(field) });
    if (label !== undefined) labels[toId(field.name)] = label;
  }
  return labels;
}

/** Stands for a name. It has no digit and no vowel, so it spells no number, date or word. */
function alias(name: string): string {
  return Array.from(sha256(utf8ToBytes(name)).subarray(0, 16), (byte) => CONSONANTS[byte % CONSONANTS.length]).join("");
}

/**
 * A name that is no valid id is made one. Its alias keeps it apart from names that differ only in what was dropped.
 * The hex that spans' ids get would not do here: it could spell one of a vault's numbers.
 */
function toId(name: string): string {
  if (ID_PATTERN.test(name)) return name;
  const readable = name.replace(/[^A-Za-z0-9._:@-]+/g, "-").replace(/^[^A-Za-z0-9]+/, "");
  return readable === "" ? alias(name) : `${readable.slice(0, 100)}-${alias(name)}`;
}

/** The gate refuses an id that holds a labelled value. So where a vault lists "worker", that agent goes by an alias. */
function unlabelledNames(labels: Record<string, TaskLabel>): (name: string) => string {
  const matcher = compileLabels(Object.entries(labels).map(([name, { values }]) => ({ name, values })));
  return (name) => {
    const id = toId(name);
    return matcher.find(id).length === 0 ? id : alias(name);
  };
}
