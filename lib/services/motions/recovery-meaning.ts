import { parseCheckpoint } from "../../crypto/checkpoint.ts";
import type { RecoveryBody } from "../../records/motion.ts";

/** Made from the body alone, which is what a vote signs. */
export function recoverySentences(body: RecoveryBody): string[] {
  const ends = [
    "Every grant made so far ends, so agents must open new tasks.",
    "Every other open motion is superseded, save stops that are in force.",
  ];
  if (body.cause === "clock") {
    return [
      `The gate admits steps again, and the ledger's time goes back to ${body.time}. Approve only if that was the true time when this was proposed.`,
      "Records made by the wrong clock keep their dates.",
      ...ends,
    ];
  }
  const { size } = parseCheckpoint(body.checkpoint);
  return [
    `The gate admits steps again, although the database lacks some of the ${size} records that the gate had signed.`,
    ...body.revoke.map(
      (agent) => `Agent ${agent}, which was stopped, revoked or removed in the lost records, is revoked.`,
    ),
    "Any other amendment, revocation or erasure in the lost records stays undone. Ratify it again before you approve this.",
    ...ends,
  ];
}
