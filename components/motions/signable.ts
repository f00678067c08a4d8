import { motionDigest } from "../../lib/governance/motions.ts";
import type { MotionAnswer } from "../../lib/services/motion-state.ts";

/** All that a motion's digest covers, and the digest that the server claims for it. */
export type Signable = Pick<MotionAnswer, "id" | "ledger" | "version" | "body" | "proposer" | "text" | "digest">;

/** The digest as this browser computes it. */
export function checkedDigest(motion: Signable): string {
  const digest = motionDigest(motion.ledger, motion);
  if (digest === motion.digest) return digest;
  throw new Error("This motion does not hash to the digest that the server gave. Nothing was signed.");
}
