import { compileRules } from "../policy/rules.ts";
import type { MotionBody, RecoveryBody } from "../records/motion.ts";
import { type Policy, RULE_SECTIONS } from "../records/policy.ts";
import type { Place, VoteRecord } from "../records/record.ts";
import { enrolledAfterAmendment, withEnded } from "./enrolled.ts";
import { withRelease } from "./holds.ts";
import { afterErasure } from "./erasure.ts";
import { closeMotion, policyAfter } from "./motions.ts";
import { afterAmendment, afterStop } from "./revocations.ts";
import { sideEffectsOf } from "./side-effects.ts";
import type { Governance, PolicyVersion, OpenStop } from "./state.ts";
import { stopTargetOf, withSuspension } from "./stops.ts";
import { isSame, supersede, supersedeByVersion } from "./supersede.ts";

export type Enactment = Pick<PolicyVersion, "motion" | "ratifiedBy"> &
  Pick<VoteRecord, "erases"> & { body: MotionBody; place: Place };

/** Gives a ratified motion its effect. */
export function enact(governance: Governance, enactment: Enactment): Governance {
  const { body, place, motion } = enactment;
  if (body.kind === "recovery") return recover(governance, body, enactment);
  if (body.kind === "release") {
    return { ...governance, holds: withRelease(governance.holds, body.hold, { motion, time: place.time }) };
  }
  if (body.kind === "erasure") return afterErasure(governance, body, enactment);
  const target = stopTargetOf(body);
  if (target) return { ...governance, revocations: afterStop(governance, target, { index: place.index, motion }) };
  const policy = policyAfter(governance.policy, body);
  return policy ? succeedPolicy(governance, policy, enactment) : governance;
}

/** Ratifies stops that have their quorum with no further vote. */
export function finalise(before: Governance, stops: OpenStop[], place: Place): Governance {
  let after = before;
  for (const { motion: id, target } of stops) {
    const motion = closeMotion(after.motions.get(id)!, after.policy, "ratified", place);
    const revocations = withSuspension(afterStop(after, target, { index: place.index, motion: id }), motion);
    after = { ...after, motions: after.motions.with(id, motion), revocations };
  }
  return after;
}

/**
 * Nobody knows which uses were spent in lost records, or how long a grant made by a wrong clock should last, so every
 * earlier grant ends. Nor which open motions were rejected there or had expired, so only stops in force outlive it.
 */
function recover(before: Governance, body: RecoveryBody, { place, motion }: Enactment): Governance {
  let after: Governance = {
    ...before,
    motions: supersede(before, place, ({ suspends }) => !suspends, body.cause === "clock" ? body.time : place.time),
    revocations: { ...before.revocations, allBefore: place.index },
    recoveries: [...before.recoveries, { index: place.index, body }],
  };
  for (const agent of body.cause === "rollback" ? body.revoke : []) {
    after = { ...after, revocations: afterStop(after, { agent }, { index: place.index, motion }) };
  }
  for (const agent of (body.cause === "rollback" && body.end) || []) after = withEnded(after, agent, "lost", place);
  return after;
}

function succeedPolicy(before: Governance, policy: Policy, { body, place, motion, ratifiedBy }: Enactment): Governance {
  const { index, time } = place;
  const version = before.version + 1;
  const keepsRules = RULE_SECTIONS.every((section) => isSame(before.policy[section], policy[section]));
  const rulesVersion = keepsRules ? before.rulesVersion : version;
  const gateKey = policy.gate?.key ?? before.gateKey;
  // A scenario enacts without a motion.
  const sideEffects = sideEffectsOf(before, body, before.motions.get(motion ?? "")?.record.index ?? index);
  const { returned, finalStops, reopensEnrolment } = sideEffects;
  const revocations = afterAmendment(before.revocations, { before: before.policy, after: policy, returned, index });
  const after: Governance = {
    ...before,
    ...supersedeByVersion(before, { body, policy, place }),
    policy,
    version,
    rulesVersion,
    gateKey,
    rules: keepsRules ? before.rules : compileRules(policy.rules ?? {}),
    revocations: reopensEnrolment ? { ...revocations, everything: undefined } : revocations,
    history: before.history.concat({
      version,
      rulesVersion,
      index,
      time,
      policy,
      gateKey,
      motion,
      ratifiedBy,
      sideEffects,
    }),
  };
  return finalise(enrolledAfterAmendment(after, before.policy, place), finalStops, place);
}
