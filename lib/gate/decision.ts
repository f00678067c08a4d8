import { versionOf } from "../governance/state.ts";
import { reasonOf } from "../kernel/explain.ts";
import type { Decision, RuleChange } from "../records/decision.ts";
import { defined } from "../records/json.ts";
import type { StepRecord } from "../records/record.ts";
import { ruleChanges } from "./changes.ts";
import { constraintsOf } from "./constraints.ts";
import { type Judged, redactedContent } from "./judge.ts";
import type { Scene } from "./prepare.ts";

/** The answer to a step. It follows from the record, so a step that is sent again gets the same one. */
export function decisionOf(
  scene: Scene,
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
function changesFor({ governance, trajectory }: Scene, record: StepRecord): RuleChange[] | undefined {
  const { policy, rulesVersion } = versionOf(governance, record.version);
  const opening = trajectory.task?.step;
  const seen = record.presented ?? (opening && opening.index < record.index ? opening.version : rulesVersion);
  if (seen >= rulesVersion) return record.failed.includes("fresh") ? [] : undefined;
  return ruleChanges(versionOf(governance, seen).policy, policy);
}
