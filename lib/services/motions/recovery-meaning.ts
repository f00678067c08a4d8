import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import type { RecoveryBody } from "../../core/records/motion.ts";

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
    ...undoneSentences(body),
    ...ends,
  ];
}

function undoneSentences({ undone }: RecoveryBody & { cause: "rollback" }): string[] {
  if (!undone) {
    return [
      "The gate cannot tell what the lost records held. An agent that was stopped or revoked in them can act again, and their amendments and erasures stay undone. Make each again before you approve this.",
    ];
  }
  const { version, erased } = undone;
  return [
    version &&
      `Version ${version} of the policy was lost, with any change of rules, people or keys that led to it. Ratify those again before you approve this.`,
    erased.length > 0 &&
      `The erasure of ${erased.join(", ")} was lost, so that content is back until it is erased again.`,
  ].filter((sentence) => typeof sentence === "string");
}
