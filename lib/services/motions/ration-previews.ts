import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { compileRules, type RuleSet } from "../../core/policy/rules.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";

/** After each stretch of work they rest this many times as long, so all agents' previews get a fifth of the time. */
const REST = 4;
const MOST_AT_ONCE = 4;
const LONGEST_EVALUATION_MS = 200;

/** Runs one stretch of a preview's work. */
export type Pace = <Result>(work: () => Result | Promise<Result>) => Promise<Result>;

const oneAtATime = pLimit(1);
const running = new Map<string, number>();
let restUntil = 0;

const slowly: Pace = (work) =>
  oneAtATime(async () => {
    await sleep(Math.max(0, restUntil - performance.now()));
    const began = performance.now();
    try {
      return await work();
    } finally {
      restUntil = performance.now() + REST * (performance.now() - began);
    }
  });

/** A preview leaves no record and has no quota, so an agent's must give way to steps. A person's runs at full speed. */
export async function rationed<Result>(
  agent: string | undefined,
  work: (pace: Pace) => Promise<Result>,
): Promise<Result> {
  if (agent === undefined) return work(async (stretch) => stretch());
  const count = running.get(agent) ?? 0;
  if (count >= MOST_AT_ONCE) {
    throw new HoldfastError("busy", `An agent may run ${MOST_AT_ONCE} previews at once. Try again shortly.`);
  }
  running.set(agent, count + 1);
  try {
    return await work(slowly);
  } finally {
    if (running.get(agent) === 1) running.delete(agent);
    else running.set(agent, running.get(agent)! - 1);
  }
}

/**
 * Each rule has a budget, but a draft may hold a thousand that use theirs up, and judging a step cannot pause. These
 * rules throw once one step has taken too long, so from then on their verdicts mean nothing.
 */
export function timeLimitedRules(policy: Policy): RuleSet & { hasGivenUp: boolean } {
  let deadline = 0;
  const rules = compileRules(policy.rules ?? {}, () => {
    limited.hasGivenUp ||= performance.now() > deadline;
    if (limited.hasGivenUp) throw new Error("The draft's rules take too long.");
  });
  const limited: RuleSet & { hasGivenUp: boolean } = {
    ...rules,
    hasGivenUp: false,
    evaluate(input) {
      deadline = performance.now() + LONGEST_EVALUATION_MS;
      return rules.evaluate(input);
    },
  };
  return limited;
}
