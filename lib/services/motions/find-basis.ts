import { listedAgent } from "../../core/checks/listed.ts";
import { policyAfter } from "../../core/governance/motions.ts";
import { standingEnd } from "../../core/governance/standing-end.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import { sideEffectsOf } from "../../core/governance/side-effects.ts";
import { type Governance, type Motion, semanticsAt, versionBefore, versionOf } from "../../core/governance/state.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { PersistentMap } from "../../core/records/persistent.ts";
import { revocationsByRoot } from "../../ledger/read/revocation-history.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { policyInSight, sideEffectsInSight } from "../policy/policy-in-sight.ts";
import type { Basis } from "./explain-motion.ts";

/** An open motion is read against what is in force, and a ratified one against what it changed. */
export function basisOfLive(governance: Governance, motion: Motion, now: number): Basis | undefined {
  const { record, closed } = motion;
  if (closed?.status === "ratified") {
    const made = versionBefore(governance, closed.index + 1);
    const sideEffects = made.motion === record.id ? made.sideEffects : undefined;
    return { policy: versionBefore(governance, closed.index).policy, sideEffects };
  }
  if (tallyOf(motion, governance.policy, now).status !== "open") return undefined;
  return { policy: governance.policy, sideEffects: sideEffectsOf(governance, record.body, record.index) };
}

function approvalsEndedBy(governance: Governance, body: MotionBody, now: number): string[] {
  const policy = governance.standing.byId.size > 0 && policyAfter(governance.policy, body);
  if (!policy) return [];
  const after = { ...governance, policy };
  return [...governance.standing.byId.values()]
    .filter((approval) => !standingEnd(approval, governance, now))
    .filter((approval) => standingEnd(approval, after, now) ?? !listedAgent(after, approval.agent))
    .map(({ motion }) => motion.id);
}

export function basisInSight(ledger: Ledger, basis: Basis): Basis {
  const { sight, head } = ledger;
  if (!sight) return basis;
  return {
    policy: basis.policy,
    sideEffects: sideEffectsInSight(ledger, basis.sideEffects),
    ends: basis.ends?.filter((id) => sees(sight, head.governance.standing.byId.get(id)!)),
    seen: sight.agents && ((policy: Policy): Policy => policyInSight(ledger, policy)),
  };
}

export async function basisOf(ledger: Ledger, governance: Governance, motion: Motion): Promise<Basis> {
  return basisInSight(ledger, await wholeBasisOf(ledger.whole, governance, motion));
}

/** One that came to nothing is read against the version that it was made on, and the revocations at its last vote. */
async function wholeBasisOf(ledger: Ledger, governance: Governance, motion: Motion): Promise<Basis> {
  const live = basisOfLive(governance, motion, ledger.now);
  if (live)
    return motion.closed ? live : { ...live, ends: approvalsEndedBy(governance, motion.record.body, ledger.now) };
  const { version, body, index } = motion.record;
  const { policy } = versionOf(governance, version);
  const last = motion.votes.at(-1) ?? motion.record;
  const revocations = body.kind === "amendment" && (await revocationsByRoot(ledger)).get(last.prev);
  if (!revocations) return { policy };
  const then: Governance = {
    ...governance,
    semantics: semanticsAt(governance, last.index),
    // The votes that those stops had then are not kept.
    revocations: { ...revocations, suspended: PersistentMap.empty() },
  };
  return { policy, sideEffects: sideEffectsOf(then, body, index) };
}
