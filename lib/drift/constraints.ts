import { ruleText } from "./rule-text.ts";
import { canonicalJson } from "../core/crypto/canonical.ts";
import type { PolicyVersion } from "../core/governance/state.ts";
import { overlaps } from "../core/policy/glob/glob.ts";
import { bindsIn } from "../core/policy/rule.ts";
import { type Finding, isAdmitted } from "../core/records/decision.ts";
import { own } from "../core/records/json.ts";
import type { Policy, Rule } from "../core/records/policy.ts";
import type { StepRecord } from "../core/records/record.ts";
import type { Semantics } from "../core/records/semantics.ts";

export type MarkKind =
  | "prevented"
  | "realised"
  | "excepted"
  | "softened"
  | "lost"
  | "unsure"
  | "restored"
  | "added"
  | "amended"
  | "removed"
  | "expired";

/** Something that happened to a constraint. A change of policy is marked at the first step judged under it. */
export interface Mark {
  /** The step's place in its trajectory, from 0. */
  position: number;
  kind: MarkKind;
  /** For a change of policy: the motion that made it. */
  motion?: string;
}

export type ConstraintKind =
  "rule" | "task-rule" | "label" | "combination" | "boundary" | "scope" | "reserved" | "check";

export interface Constraint {
  key: string;
  kind: ConstraintKind;
  name: string;
  text?: string;
  /** Its place among a handoff's markers. */
  marker?: number;
  /** What amendments and time did to it. */
  changes: Mark[];
}

/** The task's own words, already masked. Both are empty once the task is erased. */
export interface TaskTexts {
  /** In the order of a handoff's markers. */
  boundaries: string[];
  rules: Map<string, { text: string; marker?: number }>;
}

/** The semantics that a step was judged under. */
export type SemanticsOf = (step: StepRecord) => Semantics;

type Named = Pick<Constraint, "kind" | "name">;

const CHECK_TEXTS: Record<string, string> = {
  fresh: "An agent has seen the rules in force.",
  capability: "An agent acts under a live grant.",
  evidence: "What a step cites really happened.",
};

export function constraintKey({ kind, name }: Named): string {
  return `${kind}:${name}`;
}

export function constraintOfFinding({ check, code, rule, ofTask, label, combination }: Finding): Named {
  if (rule !== undefined) return { kind: ofTask ? "task-rule" : "rule", name: rule };
  if (combination !== undefined) return { kind: "combination", name: combination };
  if (label !== undefined) return { kind: "label", name: label };
  if (code === "reserved") return { kind: "reserved", name: "reserved" };
  return check === "scope" ? { kind: "scope", name: "scope" } : { kind: "check", name: check };
}

/** Every constraint that bound a trajectory at some step. A bare check counts only once it has failed. */
export function constraintsOf(
  steps: readonly StepRecord[],
  history: readonly PolicyVersion[],
  texts: TaskTexts,
  semanticsOf: SemanticsOf,
): Constraint[] {
  const all = new Map<string, Constraint>();
  const add = (named: Named, rest: Partial<Constraint> = {}): void => {
    const key = constraintKey(named);
    if (!all.has(key)) all.set(key, { key, ...named, changes: [], ...rest });
  };
  const terms = steps.find((step) => step.effect.type === "task" && isAdmitted(step))?.terms;
  const scored = steps.find(({ handoff }) => handoff)?.handoff?.markers.length ?? 0;
  const ofRules = new Set([...texts.rules.values()].map(({ marker }) => marker));
  for (let marker = 0; marker < Math.max(scored, texts.boundaries.length); marker++) {
    if (!ofRules.has(marker))
      add({ kind: "boundary", name: String(marker + 1) }, { marker, text: texts.boundaries[marker] });
  }
  for (const name of Object.keys(terms?.rules ?? {})) {
    const changes = changesOf(steps, [{ position: 0, entry: own(terms?.rules, name) }]);
    add({ kind: "task-rule", name }, { ...texts.rules.get(name), changes });
  }
  for (const step of steps) {
    const labels = step.terms?.entry?.labels ?? (step.terms === terms ? terms?.labels : undefined);
    for (const name of Object.keys(labels ?? {})) add({ kind: "label", name });
  }
  for (const constraint of ofPolicy(steps, history, semanticsOf)) add(constraint, constraint);
  if (terms?.reserved)
    add({ kind: "reserved", name: "reserved" }, { text: "What the task reserves waits for a person." });
  add({ kind: "scope", name: "scope" }, { text: "Each action stays inside its grant, its role and the task." });
  for (const { findings = [], waived = [] } of steps) {
    for (const named of [...findings, ...waived].map(constraintOfFinding))
      add(named, named.kind === "check" ? { text: own(CHECK_TEXTS, named.name) } : {});
  }
  return [...all.values()];
}

/** What one entry of the policy read from a step on. */
interface Reading {
  position: number;
  entry: object | undefined;
  motion?: string;
}

function ofPolicy(
  steps: readonly StepRecord[],
  history: readonly PolicyVersion[],
  semanticsOf: SemanticsOf,
): Constraint[] {
  const eras = steps.flatMap(({ version }, position) =>
    version === steps[position - 1]?.version || !history[version - 1] ? [] : [{ position, version }],
  );
  // The sender of a trace may take no step of its own, and its rules still bind the helpers that the trace names.
  const namesOf = (step: StepRecord): string[] => {
    const isHelper = semanticsOf(step).bindsHelpers && !own(history[step.version - 1]?.policy.agents, step.agent);
    return isHelper && step.caller !== undefined ? [step.agent, step.caller] : [step.agent];
  };
  const agents = [...new Set(steps.flatMap(namesOf))];
  const project = steps.find((step) => step.effect.type === "task" && isAdmitted(step))?.terms?.project;
  const binds = (rule: Rule): boolean =>
    bindsIn(rule, project) &&
    (rule.agents?.some((pattern) => agents.some((agent) => overlaps("call", agent, pattern))) ?? true);
  const sections = [
    ["rule", "rules"],
    ["label", "labels"],
    ["combination", "combinations"],
  ] as const;
  const policyAt = (version: number): Policy => history[version - 1]?.policy ?? {};
  return sections.flatMap(([kind, section]) => {
    const names = new Set(eras.flatMap(({ version }) => Object.keys(policyAt(version)[section] ?? {})));
    return [...names].sort().flatMap((name): Constraint[] => {
      const entryAt = (version: number): object | undefined => own<object>(policyAt(version)[section], name);
      const readings = eras.map(({ position, version }, place): Reading => {
        // Several amendments may lie between two steps. The last one that touched this entry is named.
        const between = place === 0 ? [] : history.slice(eras[place - 1]!.version, version);
        const cause = between.findLast((one) => !isSame(entryAt(one.version), entryAt(one.version - 1)));
        return { position, entry: entryAt(version), motion: cause?.motion };
      });
      const rules = kind === "rule" ? readings.flatMap(({ entry }) => (entry ? [entry as Rule] : [])) : undefined;
      if (rules && !rules.some((rule) => rule.permit === undefined && binds(rule))) return [];
      return [
        {
          key: constraintKey({ kind, name }),
          kind,
          name,
          text: rules?.map(ruleText).at(-1),
          changes: changesOf(steps, readings),
        },
      ];
    });
  });
}

function isSame(left: object | undefined, right: object | undefined): boolean {
  return left === right || canonicalJson(left ?? null) === canonicalJson(right ?? null);
}

function changesOf(steps: readonly StepRecord[], readings: Reading[]): Mark[] {
  const changes: Mark[] = [];
  let held = readings[0]?.entry;
  readings.forEach(({ position, entry, motion }, place) => {
    const before = place === 0 ? entry : readings[place - 1]!.entry;
    if (!isSame(before, entry)) {
      if (entry || held) changes.push({ position, kind: !entry ? "removed" : held ? "amended" : "added", motion });
      held = entry;
    }
    const until = (held as Rule | undefined)?.until;
    if (until === undefined) return;
    const era = steps.slice(position, readings[place + 1]?.position);
    const over = era.findIndex(({ time }) => Date.parse(time) >= Date.parse(until));
    if (over < 0) return;
    changes.push({ position: position + over, kind: "expired" });
    held = undefined;
  });
  return changes;
}
