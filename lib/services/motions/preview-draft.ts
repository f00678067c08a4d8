import { z } from "zod";
import type { Undone } from "../../authoring/describe-undone.ts";
import { assertSoundBody, policyAfter } from "../../core/governance/motions.ts";
import { sideEffectsOf } from "../../core/governance/side-effects.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { patchSchema, targetSchema } from "../../gate/schemas/motion.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { findUndone } from "../policy/find-undone.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { assertDraftInSight } from "./check-draft-sight.ts";
import { type Consequences, consequencesOf } from "./explain-motion.ts";
import { basisInSight } from "./find-basis.ts";

export const draftSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("amendment"), patch: patchSchema }),
  z.strictObject({ kind: z.literal("revocation"), target: targetSchema }),
  z.strictObject({ kind: z.literal("erasure"), trajectory: idSchema }),
]);

/** What a person's motion would do, without their words. */
export type MotionDraft = z.infer<typeof draftSchema>;

export interface DraftPreview extends Consequences {
  /** The policy version that it was read against. */
  version: number;
  /** The latest ratified changes that it would undo, as an old copy of the policy does, and the patch that keeps them. */
  behind?: { undone: Undone[]; catchUp: JsonObject };
}

async function behindOf(governance: Governance, copy: Policy): Promise<DraftPreview["behind"]> {
  // The editor shows the policy in force, so whoever gives a value a new setting has seen the present one.
  const { undone, caughtUp } = await findUndone(governance, copy, { lineage: {}, isOwn: () => true });
  return undone.length > 0 ? { undone, catchUp: mergePatchBetween(copy, caughtUp) } : undefined;
}

export async function previewDraft(ledger: Ledger, draft: MotionDraft): Promise<DraftPreview> {
  await assertDraftInSight(ledger, draft);
  const { governance } = await ledger.currentHead();
  const { policy, version } = governance;
  assertSoundBody(policy, draft, { needsAuthorities: true });
  // Catching up would bring in the rest of each change that it undoes, whoever's agents that is about.
  const behind =
    draft.kind === "amendment" && !ledger.sight ? await behindOf(governance, policyAfter(policy, draft)!) : undefined;
  const basis = basisInSight(ledger, { policy, sideEffects: sideEffectsOf(governance, draft) });
  return { version, behind, ...consequencesOf(draft, basis) };
}
