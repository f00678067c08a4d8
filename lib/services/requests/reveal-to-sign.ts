import { mayPerform } from "../../core/transitions/oversight.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { ExceptionBody } from "../../core/records/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readMotion } from "../motions/read-motion.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { requestMasks } from "../privacy/mask-request.ts";
import { recordReveals } from "../steps/oversee-step.ts";
import { askedStep } from "./mask-answer.ts";

export const ONLY_REVEALERS =
  "A label that came later covers part of this request. Only people who may reveal labelled values can sign an answer to it.";

/** The body of a masked request as its digest covers it, for a signer to check. Each label in it is a recorded reveal. */
export async function revealToSign(
  ledger: Ledger,
  { id, person }: { id: string; person: string },
): Promise<{ body: ExceptionBody }> {
  const { motion, governance, answer } = await readMotion(ledger, id);
  const { body } = motion.record;
  if (body.kind !== "exception") throw new HoldfastError("not_found", `${id} is no request.`);
  if (answer.status !== "open") throw new HoldfastError("closed", `Request ${id} is already ${answer.status}.`);
  if (!answer.awaiting?.includes(person)) throw new HoldfastError("not_eligible", `${id} does not wait for ${person}.`);
  if (!answer.isMasked) return { body };
  if (!mayPerform(governance.policy, person, "reveal", ledger.now))
    throw new HoldfastError("forbidden", ONLY_REVEALERS);
  const { labels } = requestMasks(await secretsOf(ledger, body.trajectory), { id, body });
  const reason = `To check request ${id} before signing an answer.`;
  await recordReveals(ledger, { step: await askedStep(ledger, body), labels, reason, person });
  return { body };
}
