import { applyStep } from "../../core/checks/apply-step.ts";
import { boundsOf, roleBounds } from "../../core/checks/grants.ts";
import { emptyTrajectoryState } from "../../core/checks/state.ts";
import { counted } from "../meaning/change.ts";
import { covers, overlaps } from "../../core/policy/glob/glob.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { own } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { type Verb, VERBS } from "../../core/records/scope.ts";
import { DAY, daysSpanned, type History, trajectoriesAmong } from "./history.ts";
import { roomyPatterns } from "./patterns.ts";
import { ENOUGH, type Suggestion } from "./suggestion.ts";

const CATCH_ALL = new Set(["*", "**"]);

/** Roles with a catch-all that few places would replace, or of whose patterns at least half are never used. */
export function wideRoles(history: History): Suggestion[] {
  return [...stepsByRole(history)].flatMap(([role, steps]) => narrowing(history, role, steps) ?? []);
}

/** A role also bounds everyone below its holder, so their steps are its use too. */
function stepsByRole({ governance, trajectories }: History): Map<string, StepRecord[]> {
  const byRole = new Map<string, StepRecord[]>();
  for (const steps of trajectories) {
    const trajectory = emptyTrajectoryState(steps[0]?.chain ?? "");
    for (const step of steps) {
      applyStep(trajectory, step);
      if (!isAdmitted(step)) continue;
      const grant = trajectory.grants.get(step.under ?? step.id);
      const roster = { ...governance, before: step.index };
      const bounds = grant ? boundsOf(roster, grant) : roleBounds(roster, step.agent);
      for (const role of new Set(bounds.flatMap((bound) => bound.role ?? []))) {
        if (!byRole.has(role)) byRole.set(role, []);
        byRole.get(role)?.push(step);
      }
    }
  }
  return byRole;
}

/** A scope that a step hands on or remembers must fit in the role as well. */
function usesOf(steps: StepRecord[], verb: Verb): Map<string, StepRecord> {
  return new Map(
    steps.flatMap((step) =>
      [step.effect, step.terms?.scope, step.terms?.permits].flatMap((touched) =>
        (touched?.[verb] ?? []).map((entry) => [entry, step] as const),
      ),
    ),
  );
}

/** A pattern that was added lately has had no time to be used. */
function isSettled({ governance: { history }, now }: History, role: string, verb: Verb, pattern: string): boolean {
  const then = history.findLastIndex(({ time }) => Date.parse(time) <= now - ENOUGH.role.days * DAY);
  return (
    then >= 0 && history.slice(then).every(({ policy }) => own(policy.roles, role)?.scope[verb]?.includes(pattern))
  );
}

function replacementOf(verb: Verb, pattern: string, others: string[], uses: Map<string, StepRecord>): string[] {
  const entries = [...uses.keys()].filter((entry) => overlaps(verb, entry, pattern));
  if (!CATCH_ALL.has(pattern)) return entries.length > 0 ? [pattern] : [];
  const left = entries.filter((entry) => !covers(verb, others, entry));
  // Naming a program that only `*` allows would make it certain, and spare it the person who now sees it.
  if (left.some((entry) => uses.get(entry)?.effect.uncertain)) return [pattern];
  const roomy = roomyPatterns(verb, left);
  const fits = roomy?.every((one) => covers(verb, [pattern], one)) && left.every((one) => covers(verb, roomy, one));
  return roomy && fits ? roomy : [pattern];
}

function narrowing(history: History, role: string, steps: StepRecord[]): Suggestion | undefined {
  const [trajectories, days] = [trajectoriesAmong(steps), daysSpanned(steps)];
  if (steps.length < ENOUGH.role.steps || trajectories < ENOUGH.role.trajectories || days < ENOUGH.role.days) return;
  const scope = own(history.governance.policy.roles, role)?.scope ?? {};
  const changed: Record<string, string[] | null> = {};
  const dropped: { verb: Verb; pattern: string }[] = [];
  const examples: StepRecord[] = [];
  for (const verb of VERBS) {
    const [patterns, uses] = [scope[verb] ?? [], usesOf(steps, verb)];
    const named = patterns.filter((pattern) => !CATCH_ALL.has(pattern));
    const kept = patterns.flatMap((pattern) =>
      isSettled(history, role, verb, pattern) ? replacementOf(verb, pattern, named, uses) : [pattern],
    );
    const gone = patterns.filter((pattern) => !kept.includes(pattern));
    if (gone.length === 0) continue;
    dropped.push(...gone.map((pattern) => ({ verb, pattern })));
    changed[verb] = kept.length > 0 ? [...new Set(kept)] : null;
    examples.push(...kept.flatMap((one) => [...uses].find(([entry]) => covers(verb, [one], entry))?.[1] ?? []));
  }
  const total = Object.values(scope).flat().length;
  const isFarWider = dropped.some(({ pattern }) => CATCH_ALL.has(pattern)) || dropped.length >= Math.max(2, total / 2);
  if (!isFarWider) return undefined;
  return {
    kind: "wide_role",
    subject: role,
    title: `Narrow the role ${role} to what it uses`,
    reason:
      `In ${counted(steps.length, "admitted step")} of ${trajectories} trajectories over ${days} days, the role needed ` +
      `little or nothing of: ${dropped.map(({ verb, pattern }) => `${verb} ${pattern}`).join(", ")}.`,
    caution: "Rare work, such as a quarterly job, may need more than these steps did.",
    evidence: examples.length > 0 ? [...new Set(examples)] : steps,
    weighed: steps,
    patch: { roles: { [role]: { scope: changed } } },
  };
}
