import { versionOf } from "../core/governance/state.ts";
import { reasonOf } from "./explain.ts";
import type { Decision, RuleChange } from "../core/records/decision.ts";
import { defined } from "../core/records/json.ts";
import type { StepRecord } from "../core/records/record.ts";
import { ruleChanges } from "./changes.ts";
import { constraintsOf } from "./constraints.ts";
import { type Judged, redactedContent } from "./judge.ts";
import type { GateState } from "./prepare.ts";

/** The answer to a step. It follows from the record, so a step that is sent again gets the same one. */
export function decisionOf(
  scene: GateState,
  { record, payload }: Judged,
  tokens: Pick<Decision, "state" | "receipt">,
): Decision {
  const { id, chain, verdict, enforced, failed, rules = [], drift = [], index, basis, motion } = record;
  const { policy } = versionOf(scene.governance, record.version);
  const grant = scene.trajectory.grants.get(id);
  return defined({
    id,
    trajectory: chain,
    verdict,
    enforced,
    failed,
    rules,
    drift,
    reason: reasonOf(record, policy),
    index,
    state: tokens.state,
    content: payload && redactedContent(payload),
    basis,
    receipt: tokens.receipt,
    changes: changesFor(scene, record),
    motion,
    constraints: grant && constraintsOf(scene, record, grant),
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
