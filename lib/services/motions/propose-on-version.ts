import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { MotionRequest } from "../../gate/schemas/motion.ts";
import { withdrawMotion } from "./cast-vote.ts";
import type { MotionAnswer } from "./locate-motion.ts";
import { submitMotion } from "./propose-motion.ts";

export interface Proposal {
  person: string;
  request: MotionRequest;
  /** The policy version that the person was looking at. A patch means something else on another. */
  version?: number;
}

function movedOn(seen: number, current: number): HoldfastError {
  const message = `The policy went from version ${seen} to ${current} while you were drafting. Look at the change again.`;
  return new HoldfastError("conflict", message, { version: current });
}

export async function proposeOnVersion(ledger: Ledger, { person, request, version }: Proposal): Promise<MotionAnswer> {
  const current = (await ledger.currentHead()).governance.version;
  if (version !== undefined && version !== current) throw movedOn(version, current);
  const { motion, isNew } = await submitMotion(ledger, { person }, request);
  if (version === undefined || !isNew || motion.version === version) return motion;
  // An amendment was ratified between the look and the write.
  await withdrawMotion(ledger, motion.id, { person });
  throw movedOn(version, motion.version);
}
