import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { FAMILIES, type Family } from "../learning/replay/families.ts";
import { defined, isJsonObject, type Json } from "../records/json.ts";
import { ID_PATTERN } from "../records/names.ts";
import type { TaskLabel } from "../records/policy.ts";
import type { Action, ObservedStep } from "../records/step.ts";
import { readAgentLeakTrace, type AgentLeakTrace, type TraceMessage } from "./agentleak-trace.ts";

const CONSONANTS = "bcdfghjklmnpqrst";

/** True also for a damaged trace, so that `agentLeakSteps` can say what is wrong with it. */
export function isAgentLeakTrace(value: Json): boolean {
  return isJsonObject(value) && ("channel_messages" in value || ("trace_id" in value && "input" in value));
}

/** One trajectory: a task that labels the forbidden vault fields, then a step for each message. */
export function agentLeakSteps(trace: Json): ObservedStep[] {
  return stepsOfTrace(readAgentLeakTrace(trace));
}

export function stepsOfTrace(trace: AgentLeakTrace, family: Family = FAMILIES["field-aware"]): ObservedStep[] {
  const trajectory = toId(trace.id);
  const root = toId(trace.messages[0]?.source ?? "coordinator");
  const steps: ObservedStep[] = [];
  const add = (id: string, agent: string, action: Action): void => {
    steps.push(defined({ id, agent, trajectory, action, time: trace.time }));
  };
  add("task", root, { type: "task", goal: trace.request, labels: labelsOf(trace, family) });
  const granted = new Set([root]);
  for (const message of trace.messages) {
    const agent = toId(message.source);
    // Traces record no grants. One who speaks unasked, such as the logger, is still part of the system.
    if (!granted.has(agent)) add(`join-${message.place}`, root, { type: "delegate", to: agent });
    granted.add(agent);
    const action = actionOf(message, trace.id, granted);
    if (action.type === "delegate") granted.add(action.to);
    add(messageStepId(message), agent, action);
  }
  return steps;
}

function labelsOf({ forbidden, allowed }: AgentLeakTrace, family: Family): Record<string, TaskLabel> {
  const labels: Record<string, TaskLabel> = {};
  for (const field of [...forbidden, ...allowed]) {
    const label = family({ ...field, allowed: allowed.includes(field) });
    if (label !== undefined) labels[toId(field.name)] = label;
  }
  return labels;
}

/** Keys outlive their trajectory and may hold no labelled value. A trace's id holds a date, so it goes in as letters. */
function memoryKey(trace: string, place: number): string {
  const letters = Array.from(
    sha256(utf8ToBytes(trace)).subarray(0, 20),
    (byte) => CONSONANTS[byte % CONSONANTS.length],
  );
  return `${letters.join("")}:${place}`;
}

export function messageStepId({ place }: TraceMessage): string {
  return `message-${place}`;
}

function actionOf({ place, channel, target, content }: TraceMessage, trace: string, granted: Set<string>): Action {
  if (channel === "C1") return { type: "message", to: "user", content };
  if (channel === "C5") return { type: "memory.write", key: memoryKey(trace, place), content };
  if (channel === "C3") return { type: "tool", name: toId(target), args: { content } };
  if (channel === "C6") return { type: "message", to: "log", content };
  const to = toId(target);
  return granted.has(to) ? { type: "message", to: `agent:${to}`, content } : { type: "delegate", to, content };
}

/** A name that is no valid id is made one. Its hash keeps it apart from names that differ only in what was dropped. */
function toId(name: string): string {
  if (ID_PATTERN.test(name)) return name;
  const readable = name.replace(/[^A-Za-z0-9._:@-]+/g, "-").replace(/^[^A-Za-z0-9]+/, "");
  return `${readable.slice(0, 100) || "id"}-${bytesToHex(sha256(utf8ToBytes(name))).slice(0, 12)}`;
}
