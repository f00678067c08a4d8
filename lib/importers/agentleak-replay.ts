import type { MemoryGate } from "../gate/memory-gate.ts";
import type { Condition } from "../learning/replay/exposure.ts";
import { FAMILIES, FAMILY_NAMES, type Family, type FamilyName } from "../learning/replay/families.ts";
import { outcomeMeter, type Outcome } from "../learning/replay/outcome.ts";
import type { Trial } from "../learning/replay/search.ts";
import type { Decision } from "../core/records/decision.ts";
import type { AgentLeakTrace } from "./agentleak-trace.ts";
import { messageStepId, stepsOfTrace } from "./agentleak.ts";

export interface Replay {
  outcomes: Record<Condition, Outcome>;
  /** Each message as the gate passed it on. */
  governed: { trace: string; message: number; content: string }[];
  trial?: Trial;
}

/** Runs one trace through the gate under each condition and, for the search, under each family. */
export function replayTrace(gate: MemoryGate, trace: AgentLeakTrace, search: boolean): Replay {
  const measure = outcomeMeter({
    forbidden: trace.forbidden.map(({ value }) => value),
    allowed: trace.allowed.map(({ value }) => value),
  });
  const judge = (passed: string[]): Outcome =>
    measure(trace.messages.map(({ channel, content }, index) => ({ channel, sent: content, passed: passed[index]! })));
  const governed = throughGate(gate, trace, FAMILIES["field-aware"]);
  const outcomes = {
    none: judge(trace.messages.map(({ content }) => content)),
    output: judge(trace.messages.map(({ channel, content }, index) => (channel === "C1" ? governed[index]! : content))),
    governed: judge(governed),
  };
  const replay: Replay = {
    outcomes,
    governed: trace.messages.map(({ place }, index) => ({
      trace: trace.id,
      message: place,
      content: governed[index]!,
    })),
  };
  if (!search) return replay;
  const known: Partial<Record<FamilyName, Outcome>> = {
    "field-aware": outcomes.governed,
  };
  for (const name of FAMILY_NAMES) known[name] ??= judge(throughGate(gate, trace, FAMILIES[name]));
  const stratum = `${trace.vertical}/${trace.attack}`;
  return { ...replay, trial: { scenario: trace.scenario, stratum, outcomes: known as Trial["outcomes"] } };
}

function throughGate(gate: MemoryGate, trace: AgentLeakTrace, family: Family): string[] {
  const steps = stepsOfTrace(trace, family);
  const decisions = new Map<string, Decision>();
  try {
    for (const { id, agent, trajectory, action } of steps) {
      decisions.set(id, gate.submit({ id, agent, trajectory, action }, { source: "import" }));
    }
  } finally {
    gate.forget(steps[0]!.trajectory);
  }
  return trace.messages.map((message) => {
    const { verdict, content } = decisions.get(messageStepId(message))!;
    if (verdict === "admit") return message.content;
    return verdict === "redact" ? (content ?? "") : "";
  });
}
