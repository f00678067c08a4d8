import { audienceAllowed } from "../policy/scope.ts";
import type { Flow } from "../records/effect.ts";
import { own } from "../records/json.ts";
import type { LabelTerms, Policy } from "../records/policy.ts";
import type { ActionType } from "../records/step.ts";
import type { Context, Failure } from "./context.ts";
import type { TrajectoryState } from "./state.ts";

const REDACTABLE: ReadonlySet<ActionType> = new Set(["message", "delegate", "memory.write", "finish"]);

/** The policy, the task and a memory entry may each define a label of one name. All of them apply. */
export function termsOfLabel(policy: Policy, trajectory: TrajectoryState, label: string): LabelTerms[] {
  const ofPolicy = own(policy.labels, label);
  const ofTrajectory = trajectory.labels.get(label) ?? [];
  return ofPolicy ? [ofPolicy, ...ofTrajectory] : ofTrajectory;
}

export function mayLearn(terms: LabelTerms[], audience: string): boolean {
  return terms.length > 0 && terms.every(({ allow }) => audienceAllowed(allow ?? [], audience));
}

/** May these labels reach their audiences, alone and with what those already have? */
export function checkFlow(context: Context): Failure[] {
  const { flows, type } = context.step.effect;
  if (!flows) return [];
  const failures: Failure[] = [];
  const allowed: Flow[] = [];
  for (const flow of flows) {
    const failure = checkAlone(context, flow);
    if (failure) failures.push(failure);
    else allowed.push(flow);
  }
  failures.push(...checkCombinations(context, allowed));
  return REDACTABLE.has(type) ? failures.map((failure) => ({ ...failure, verdict: "redact" })) : failures;
}

function checkAlone({ inForce, trajectory }: Context, { label, to }: Flow): Failure | undefined {
  const terms = termsOfLabel(inForce.policy, trajectory, label);
  const audience = to.find((candidate) => !mayLearn(terms, candidate));
  if (audience !== undefined) return { code: "audience", label, audience };
  const spent = trajectory.disclosures.get(label) ?? 0;
  const isSpent = terms.some(({ budget }) => budget !== undefined && spent >= budget);
  return isSpent ? { code: "budget", label, audience: to[0] } : undefined;
}

/** Holds back every new member of a combination, since which of them to let through would be a guess. */
function checkCombinations({ inForce, trajectory }: Context, flows: Flow[]): Failure[] {
  const failures = new Map<string, Failure>();
  const combinations = inForce.policy.combinations ?? {};
  // Sorted, because a policy read back from its canonical record has lost the order of its keys.
  for (const combination of Object.keys(combinations).sort()) {
    const { labels, max } = combinations[combination]!;
    const members = flows.filter(({ label }) => labels.includes(label));
    for (const audience of new Set(members.flatMap(({ to }) => to))) {
      const told = trajectory.told.get(audience);
      const adding = members.filter(({ label, to }) => to.includes(audience) && !told?.has(label));
      const had = new Set(labels.filter((label) => told?.has(label))).size;
      if (had + adding.length <= max) continue;
      for (const { label } of adding) {
        if (!failures.has(label)) failures.set(label, { code: "combination", label, audience, combination });
      }
    }
  }
  return [...failures.values()];
}
