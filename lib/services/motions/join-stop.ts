import type { Governance, Motion } from "../../core/governance/state.ts";
import { secondVotes, stopsOn, stopTargetOf } from "../../core/governance/stops.ts";
import { countingVotes } from "../../core/governance/tally.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import type { VoteRecord } from "../../core/records/record.ts";

/** Their own rejection counts, and they may not change it. */
export function cannotApprove(governance: Governance, stop: Motion, person: string | undefined): boolean {
  const cast = countingVotes(stop, governance.policy).find(({ authority }) => authority === person);
  return cast?.vote === "reject" && !secondVotes(governance, stop, cast.authority).includes("approve");
}

/**
 * The stop in force that another on the same target joins. One that nobody has approved is never joined: its proposer
 * could withdraw it, and it could expire or be rejected, before the signature arrives.
 */
export function stopToJoin(governance: Governance, body: MotionBody, person: string | undefined): Motion | undefined {
  const target = stopTargetOf(body);
  return target && stopsOn(governance, target).find((stop) => !cannotApprove(governance, stop, person));
}

/** Two people may each propose a stop before either has signed. The later approval belongs on the earlier's stop. */
export function assertNoStopToJoin(governance: Governance, motion: Motion, { vote, authority }: VoteRecord): void {
  const other = vote === "approve" && !motion.suspends && stopToJoin(governance, motion.record.body, authority);
  if (!other) return;
  const { id } = other.record;
  throw new HoldfastError("conflict", `Stop ${id} is already in force on the same target. Approve that one.`, {
    motion: id,
  });
}
