import { when } from "../../authoring/meaning/change.ts";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { toHex } from "../../core/crypto/encoding.ts";
import { signNote } from "../../core/crypto/note.ts";
import { erasedBy } from "../../core/governance/erasure.ts";
import { type Governance, type Motion, versionBefore } from "../../core/governance/state.ts";
import { countingVotes } from "../../core/governance/tally.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { proofLine, RECEIPT_TITLE, type ReceiptProof } from "../../ledger/erasures/receipt.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { originOf } from "../../ledger/read/head.ts";
import { inclusionProof } from "../../ledger/read/merkle-proof.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { readMotion } from "../motions/read-motion.ts";
import { nameAndIdAt } from "../people/names.ts";
import { countTrajectories } from "./words.ts";

const MOST_LISTED = 200;

const WHAT_WENT = `Their content was deleted: what the agents were asked, and the messages, files,
arguments and results of their work. The keys that encrypted it were destroyed.`;

const WHAT_STAYS = `WHAT STAYS

- The ledger's records of these steps: ids, agents, times, verdicts and salted
  hashes, and the paths, hosts, commands and arguments that rules read, without
  the subject's reference or the values that were marked as sensitive then.
- The motion, with its title, reason, comments and votes.
- What other trajectories hold or copied, which this erasure does not reach.
- Backups and exports made earlier, and the data in other systems. A restore
  that knows of this erasure leaves the content out.`;

const HOW_TO_CHECK = `HOW TO CHECK THIS

With the ledger's verifier.key, from somebody you trust, and no server:

  holdfast verify THIS-FILE --key verifier.key

That checks the signature on these words, and that the motion and its signed
votes are in the ledger. No check can show that no copy exists elsewhere.`;

/** A name in the policy may hold anything, and must not pass for a line of ours. */
function oneLine(name: string): string {
  return name.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");
}

/** From the records alone. The proposer's words are left out, since they may name the person. */
function wordsOf(governance: Governance, motion: Motion, erased: string[]): string {
  const { id, body, time } = motion.record;
  const deciding = motion.votes.at(-1)!;
  const { policy } = versionBefore(governance, deciding.index);
  const votes = countingVotes(motion, policy).map(({ authority, vote, time: cast, index }) => {
    const name = oneLine(nameAndIdAt(governance, authority, index));
    return `- ${name} ${vote === "approve" ? "approved" : "rejected"} it on ${when(cast)}.`;
  });
  const ids = erased.slice(0, MOST_LISTED).map((one) => `- ${one}`);
  const more = erased.length > MOST_LISTED ? [`- ${erased.length - MOST_LISTED} more, which the proof lists`] : [];
  const extent =
    "subject" in body
      ? `Every trajectory of one person: ${countTrajectories(erased.length)}. A trajectory is one task of AI
agents, with all its steps. The ledger knew the person by the random pseudonym
${body.subject}, and the link from their reference to it was
deleted too.`
      : "One trajectory, which is one task of AI agents with all its steps.";
  return [
    RECEIPT_TITLE,
    `${policy.name ? `Ledger of: ${oneLine(policy.name)}\n` : ""}Erased on: ${when(deciding.time)}\nBy motion: ${id}, proposed on ${when(time)}`,
    "WHAT WAS ERASED",
    extent,
    [...ids, ...more].join("\n"),
    WHAT_WENT,
    "WHO DECIDED",
    votes.join("\n"),
    WHAT_STAYS,
    HOW_TO_CHECK,
    `Ledger: ${governance.ledger}\n`,
  ].join("\n\n");
}

/** The receipt of a ratified erasure. It is made when asked for, and holds no content and no subject's reference. */
export async function makeReceipt(ledger: Ledger, id: string): Promise<string> {
  const { motion, answer } = await readMotion(ledger, id);
  if (answer.kind !== "erasure")
    throw new HoldfastError("invalid", `Motion ${id} is no erasure, so it has no receipt.`);
  if (answer.status !== "ratified") {
    throw new HoldfastError("conflict", `Motion ${id} is ${answer.status}. Only a ratified erasure has a receipt.`);
  }
  const erased = erasedBy(motion.record.body, motion.votes.at(-1)!);
  if ((await chainsInSight(ledger, erased)).size < erased.length) {
    throw new HoldfastError("forbidden", "Only somebody who sees all that an erasure took can get its receipt.");
  }
  const head = await ledger.currentHead();
  const { governance, tree } = head;
  const proof: ReceiptProof = { checkpoint: ledger.checkpointOf(head), records: [] };
  for (const record of [motion.record, ...motion.votes]) {
    const path = await inclusionProof({ index: record.index, size: tree.size }, ledger.store.nodes);
    proof.records.push({ record, proof: path.map(toHex) });
  }
  const words = wordsOf(governance, motion, erased) + proofLine(proof);
  return `${signNote(words, originOf(governance), ledger.signersOf(governance))}\n${canonicalJson(proof)}\n`;
}
