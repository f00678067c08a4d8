import { agentLapse } from "../../core/checks/lapse.ts";
import { listedAgent } from "../../core/checks/listed.ts";
import { assertSoundBody, policyAfter } from "../../core/governance/motions.ts";
import { sideEffectsOf } from "../../core/governance/side-effects.ts";
import type { Governance, SideEffects } from "../../core/governance/state.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { compileRule } from "../../core/policy/rule.ts";
import type { Judgement, Verdict } from "../../core/records/decision.ts";
import { defined, own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seenWith } from "../../ledger/sight/seen-by.ts";
import { sightOfAgent } from "../../ledger/sight/sight.ts";
import type { MotionDraft } from "./preview-draft.ts";
import { changesVerdicts } from "./preview-impact.ts";
import { assertFitToRecord, assertTargetExists } from "./propose-motion.ts";
import { type Pace, rationed, timeLimitedRules } from "./ration-previews.ts";
import { countStepsInSight, type ImpactQuestion, judgeTwice } from "./survey-impact.ts";

/** A role whose `call` lists this, by name, lets its agents count the other agents' steps that are in their sight. */
export const IMPACT_PERMISSION = "holdfast.impact";

const STRETCH_MS = 10;
/** Within the time that the command waits for an answer. */
const TIME_LIMIT_MS = 15_000;

/** Steps whose verdict would change in one way. */
export interface Shift {
  from: Verdict;
  to: Verdict;
  /** Only for a person: the policy's rule, or else the check, that makes the difference. */
  rule?: string;
  check?: string;
  steps: number;
}

/** Counts alone: nothing here tells what a step did. */
export interface ImpactTotals {
  /** What was read: steps with their content, everybody's records, or the records of the agent's own trajectories. */
  reach: "content" | "records" | "own";
  covered: number;
  total: number;
  /** Steps that were left out, because only a labelled value could tell, or for an agent a tool's arguments. */
  unjudged: number;
  /** It stopped early, because the draft's rules took too long over one step. */
  tooSlow?: true;
  shifts: Shift[];
}

export interface DryRun {
  version: number;
  sideEffects: SideEffects;
  /** `null` where the change touches nothing that a verdict reads. */
  impact: ImpactTotals | null;
}

function reachOf(governance: Governance, agent: string | undefined): ImpactTotals["reach"] {
  const { policy, revocations } = governance;
  if (agent === undefined) return "content";
  const { scope } = own(policy.roles, listedAgent(governance, agent)?.role ?? "") ?? {};
  return scope?.call?.includes(IMPACT_PERMISSION) && !agentLapse(revocations, agent) ? "records" : "own";
}

/** A record keeps only the arguments that the rules of its day read, and a draft must not ask questions of those. */
function dependsOnArguments(before: Policy, after: Policy): boolean {
  const changed = Object.keys({ ...before.rules, ...after.rules }).flatMap((id) => {
    const rules = [own(before.rules, id), own(after.rules, id)];
    return isSame(rules[0], rules[1]) ? [] : rules.flatMap((rule) => (rule ? [compileRule(id, rule)] : []));
  });
  return (
    !isSame(before.tools, after.tools) ||
    changed.some(({ trigger, needs }) => trigger.reads.length > 0 || Boolean(needs?.reads.length))
  );
}

function causeOf(...judgements: Judgement[]): Pick<Shift, "rule" | "check"> {
  const [finding] = judgements.flatMap(({ findings = [], verdict }) =>
    findings.filter((one) => one.verdict === verdict),
  );
  // A task's rule is named by an agent.
  return finding?.rule !== undefined && !finding.ofTask ? { rule: finding.rule } : { check: finding?.check };
}

async function totalsOf(
  ledger: Ledger,
  question: ImpactQuestion,
  { reach, pace, deadline }: { reach: ImpactTotals["reach"]; pace: Pace; deadline: number },
): Promise<ImpactTotals> {
  const totals = { reach, covered: 0, total: await countStepsInSight(ledger, question.size), unjudged: 0 };
  const skipsTools = reach !== "content" && (await pace(() => dependsOnArguments(question.before, question.after)));
  const shifts = new Map<string, Shift>();
  const afterRules = await pace(() => timeLimitedRules(question.after));
  const judged = judgeTwice(ledger, { ...question, afterRules });
  async function workAWhile(): Promise<boolean> {
    for (const end = performance.now() + STRETCH_MS; performance.now() < Math.min(end, deadline);) {
      const { done, value } = await judged.next();
      if (done || afterRules.hasGivenUp) return false;
      if (!value) continue;
      const { record, from, to, isUnjudged } = value;
      const isSkipped = isUnjudged || (skipsTools && record.effect.type === "tool");
      totals[isSkipped ? "unjudged" : "covered"] += 1;
      if (isSkipped || from.verdict === to.verdict) continue;
      const kind = defined({ from: from.verdict, to: to.verdict, ...(reach === "content" && causeOf(to, from)) });
      const key = JSON.stringify(kind);
      shifts.set(key, { ...kind, steps: (shifts.get(key)?.steps ?? 0) + 1 });
    }
    return performance.now() < deadline;
  }
  while (await pace(workAWhile));
  return {
    ...totals,
    ...(afterRules.hasGivenUp && { tooSlow: true }),
    shifts: [...shifts.values()].sort((first, second) => second.steps - first.steps),
  };
}

/**
 * Checks a draft as proposing it would, and counts the past verdicts that it changes. It records nothing. No rule
 * or label of the draft is run on a labelled value, and for an `agent` none is run on any content.
 */
export function dryRun(ledger: Ledger, draft: MotionDraft, agent: string | undefined): Promise<DryRun> {
  const deadline = performance.now() + TIME_LIMIT_MS;
  return rationed(agent, async (pace) => {
    const { governance, tree } = await ledger.currentHead();
    const { policy: before, version } = governance;
    await ledger.transact((attempt) => assertTargetExists(attempt, draft));
    await pace(() => assertSoundBody(before, draft, { needsAuthorities: true }));
    const after = await pace(() => {
      assertFitToRecord(ledger, governance, draft);
      const policy = policyAfter(before, draft);
      return policy && changesVerdicts(before, policy) ? policy : undefined;
    });
    const reach = reachOf(governance, agent);
    const sight = { withoutContent: reach !== "content", onlyOf: reach === "own" ? agent : undefined };
    const seen = agent === undefined ? ledger : seenWith(ledger, sightOfAgent(governance, agent));
    const impact =
      after && (await totalsOf(seen, { before, after, size: tree.size, ...sight }, { reach, pace, deadline }));
    return { version, sideEffects: sideEffectsOf(governance, draft), impact: impact ?? null };
  });
}
