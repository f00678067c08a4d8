import { similarTo } from "../core/checks/similar.ts";
import { versionOf } from "../core/governance/state.ts";
import { reasonOf } from "./explain.ts";
import type { Decision, RuleChange } from "../core/records/decision.ts";
import { defined, type Json, own } from "../core/records/json.ts";
import type { StepRecord } from "../core/records/record.ts";
import { constraintsOf } from "./constraints.ts";
import { type Judged, redactedContent } from "./judge.ts";
import type { GateState } from "./prepare.ts";
import { withSubject } from "./with-subject.ts";
import { canonicalJson } from "../core/crypto/canonical.ts";
import { type Policy, RULE_SECTIONS } from "../core/records/policy.ts";

/** The answer to a step. It follows from the record, so a step that is sent again gets the same one. */
export function decisionOf(
  state: GateState,
  { record, payload }: Judged,
  tokens: Pick<Decision, "state" | "receipt">,
): Decision {
  const { id, chain, verdict, enforced, failed, rules = [], drift = [], index, basis, motion } = record;
  const { policy } = versionOf(state.governance, record.version);
  const real = state.trajectory.grants.has(id) ? withSubject(state) : undefined;
  const reason = reasonOf(record, policy);
  return defined({
    id,
    trajectory: chain,
    verdict,
    enforced,
    failed,
    rules,
    drift,
    reason: record.effect.maskedSubject && state.content.subject ? state.content.subject.unmask(reason) : reason,
    index,
    state: tokens.state,
    content: payload && redactedContent(payload),
    basis,
    receipt: tokens.receipt,
    changes: changesFor(state, record),
    motion,
    similar: similarTo({ step: record, policy, task: state.trajectory.task?.step }),
    standing: record.standing,
    constraints: real && constraintsOf(real, record, real.trajectory.grants.get(id)!),
  });
}

/** A newer token always comes with the changes. An agent that showed none is told all since the task was opened. */
function changesFor({ governance, trajectory }: GateState, record: StepRecord): RuleChange[] | undefined {
  const { policy, rulesVersion } = versionOf(governance, record.version);
  const opening = trajectory.task?.step;
  const seen = record.presented ?? (opening && opening.index < record.index ? opening.version : rulesVersion);
  if (seen >= rulesVersion) return record.failed.includes("fresh") ? [] : undefined;
  return ruleChanges(versionOf(governance, seen).policy, policy);
}

/** After an amendment, every running agent asks the same question. */
const cachedChanges = new WeakMap<Policy, { after: Policy; changes: RuleChange[] }>();

/** What an agent that last saw `before` has to learn. */
function ruleChanges(before: Policy, after: Policy): RuleChange[] {
  if (cachedChanges.get(before)?.after !== after)
    cachedChanges.set(before, { after, changes: comparePolicies(before, after) });
  return cachedChanges.get(before)!.changes;
}

function comparePolicies(before: Policy, after: Policy): RuleChange[] {
  return RULE_SECTIONS.flatMap((section) => {
    const [earlier, later] = [before[section], after[section]] as (Record<string, Json> | undefined)[];
    const names = [...new Set([...Object.keys(earlier ?? {}), ...Object.keys(later ?? {})])].sort();
    return names.flatMap((name): RuleChange[] => {
      const [was, value] = [own(earlier, name), own(later, name)];
      if (value === undefined) return [{ section, name, change: "removed" }];
      if (was === undefined) return [{ section, name, change: "added", value }];
      return canonicalJson(was) === canonicalJson(value) ? [] : [{ section, name, change: "changed", value }];
    });
  });
}
