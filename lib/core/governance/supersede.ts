import { canonicalJson } from "../crypto/canonical.ts";
import { own } from "../records/json.ts";
import type { MotionBody } from "../records/motion.ts";
import { PersistentSet } from "../records/persistent.ts";
import type { Policy } from "../records/policy.ts";
import type { Place } from "../records/record.ts";
import { roomIn, takenByAddition } from "./additions.ts";
import { closeMotion } from "./motions.ts";
import type { Governance, Motion } from "./state.ts";
import { tallyOf } from "./tally.ts";

export function isSame(left: unknown, right: unknown): boolean {
  return canonicalJson(left ?? {}) === canonicalJson(right ?? {});
}

function isOpen(motion: Motion, policy: Policy, time: string): boolean {
  return !motion.closed && tallyOf(motion, policy, Date.parse(time)).status === "open";
}

/** For a halt or a recovery, which are rare enough to read every motion. It closes those open at `time`. */
export function supersede(
  { motions, policy }: Governance,
  place: Place,
  isOutdated: (motion: Motion) => boolean,
  time: string = place.time,
): Governance["motions"] {
  let after = motions;
  for (const [id, motion] of motions) {
    if (isOutdated(motion) && isOpen(motion, policy, time)) {
      after = after.with(id, closeMotion(motion, policy, "superseded", place));
    }
  }
  return after;
}

/** Votes were given for a change to one text. They must not carry over to another. */
export function supersedeByVersion(
  before: Governance,
  { body, policy, place }: { body: MotionBody; policy: Policy; place: Place },
): Pick<Governance, "motions" | "motionIndex"> {
  const addition = before.semantics.additionsCoexist ? takenByAddition(before.policy, body) : undefined;
  const [taken, hasRoom] = [new Set(addition), roomIn(policy)];
  function survives({ body: other }: Motion["record"]): boolean {
    if (other.kind === "revocation" && "rule" in other.target) {
      return isSame(own(before.policy.rules, other.target.rule), own(policy.rules, other.target.rule));
    }
    const wanted = addition && takenByAddition(before.policy, other);
    return wanted !== undefined && !wanted.some((one) => taken.has(one)) && hasRoom(other);
  }

  let { motions } = before;
  let onPolicy = PersistentSet.empty;
  for (const id of before.motionIndex.onPolicy) {
    const motion = motions.get(id)!;
    // What has expired stays so: a recovery that sets the time back supersedes all that would be open again.
    if (!isOpen(motion, before.policy, place.time)) continue;
    if (survives(motion.record)) onPolicy = onPolicy.with(id);
    else motions = motions.with(id, closeMotion(motion, before.policy, "superseded", place));
  }
  return { motions, motionIndex: { ...before.motionIndex, onPolicy } };
}
