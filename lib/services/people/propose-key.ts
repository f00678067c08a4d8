import { z } from "zod";
import { isPublicKey } from "../../core/crypto/keys.ts";
import { DAY } from "../../core/governance/motion-index.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { type JsonObject, own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { withdrawMotion } from "../motions/cast-vote.ts";
import type { MotionAnswer } from "../motions/locate-motion.ts";
import { submitMotion } from "../motions/propose-motion.ts";
import { keysIn, openAmendments } from "./list-awaited.ts";

/** The governance chain stays in memory, and this is open to every viewer. */
const MOST_A_DAY = 20;

export const publicKeySchema = z.string().refine(isPublicKey, "is not a usable public key");

/** An authority's key goes where it can vote. */
export function keyPatch(policy: Policy, person: string, key: string): JsonObject {
  const section = own(policy.authorities, person) ? "authorities" : "people";
  const held = own<{ keys?: string[] }>(policy[section], person)?.keys ?? [];
  return { [section]: { [person]: { keys: [...held, key] } } };
}

/** It takes the place of the person's earlier proposal of a key, since only one of the two could pass. */
export async function proposeOwnKey(ledger: Ledger, person: string, key: string): Promise<MotionAnswer> {
  const { governance } = await ledger.currentHead();
  const { policy, version } = governance;
  const { now } = ledger;
  const today = [...governance.motions.values()].filter(
    ({ record: { proposer, time } }) =>
      "person" in proposer && proposer.person === person && Date.parse(time) > now - DAY,
  );
  const ofKeys = today.filter((motion) => keysIn(motion).some(({ id }) => id === person));
  if (ofKeys.length >= MOST_A_DAY) {
    throw new HoldfastError("busy", `A person may propose ${MOST_A_DAY} keys of their own a day.`);
  }
  const { motion } = await submitMotion(
    ledger,
    { person },
    {
      version,
      kind: "amendment",
      patch: keyPatch(policy, person, key),
      title: `Add a key for ${person}`,
      reason: `Proposed from the session of ${person}. Before you approve, have them read you the key's fingerprint.`,
    },
  );
  for (const [earlier] of openAmendments(governance, now)) {
    const { id, proposer, body } = earlier.record;
    const patch = keyPatch(policy, person, keysIn(earlier).at(-1)?.key ?? key);
    const isLike = isSame({ proposer, body }, { proposer: { person }, body: { kind: "amendment", patch } });
    if (isLike && id !== motion.id) await withdrawMotion(ledger, id, { person });
  }
  return motion;
}
