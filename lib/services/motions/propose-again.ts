import { mergePolicies, withReinstatedAgents } from "../../authoring/edits.ts";
import { assertSoundBody } from "../../core/governance/motions.ts";
import { asksReturn } from "../../core/governance/revocations.ts";
import { type Governance, versionOf } from "../../core/governance/state.ts";
import { describePath } from "../../core/policy/validate/problem.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { applyMergePatch, mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { sideEffectsOf } from "../../core/governance/side-effects.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { overtakenIn } from "./check-base.ts";
import type { MotionAnswer } from "./locate-motion.ts";
import { submitResolved } from "./propose-motion.ts";
import { readMotion } from "./read-motion.ts";
import { consequencesOf } from "./explain-motion.ts";
import { proposerNameOf } from "../people/names.ts";
import { wordsOf } from "./read-words.ts";

/** A patch replaces lists whole, so as it stands it would take out what they have gained since. */
function carriedOver(governance: Governance, patch: JsonObject, version: number): JsonObject {
  if (overtakenIn(governance, patch, version).length === 0) return patch;
  const [base, theirs] = [versionOf(governance, version).policy, governance.policy];
  const { policy, conflicts } = mergePolicies({ base, mine: applyMergePatch(base, patch) as Policy, theirs });
  if (conflicts[0]) {
    const message = `It would overwrite a later change to ${describePath(conflicts[0])}. Draft a new motion instead.`;
    throw new HoldfastError("conflict", message);
  }
  const returning = Object.keys(theirs.agents ?? {}).filter((agent) => asksReturn(patch, agent));
  return withReinstatedAgents(mergePatchBetween(theirs, policy), returning);
}

/** The same change as a new motion of this person's, on the policy now in force. No vote carries over. */
export async function proposeAgain(
  ledger: Ledger,
  { id, person }: { id: string; person: string },
): Promise<MotionAnswer> {
  const { motion, governance, answer } = await readMotion(ledger, id);
  const { body: first, version } = motion.record;
  if (first.kind === "exception") {
    throw new HoldfastError("invalid", "An exception opens again when its agent sends the action again.");
  }
  if (!["superseded", "expired", "withdrawn"].includes(answer.status)) {
    throw new HoldfastError("conflict", `Motion ${id} is ${answer.status}, so it cannot be proposed again.`);
  }
  const { policy } = governance;
  const body = first.kind === "amendment" ? { ...first, patch: carriedOver(governance, first.patch, version) } : first;
  assertSoundBody(policy, body, { needsAuthorities: true });
  const { meaning, diff } = consequencesOf(body, { policy });
  if (meaning.changes.length === 0 && diff.length === 0 && sideEffectsOf(governance, body).returned.length === 0) {
    throw new HoldfastError("conflict", "The policy in force already has this change.");
  }
  const [words = { title: `Motion ${id} again`, reason: "" }] = await wordsOf(ledger, [motion.record]);
  // The words are somebody else's, and must not pass for this person's own.
  const reason = `First proposed by ${proposerNameOf(governance, motion)} as ${id}.\n\n${words.reason}`.trim();
  const request = { ...body, ...words, reason, ...(body.kind === "amendment" && { version: governance.version }) };
  return (await submitResolved(ledger, { person }, request)).motion;
}
