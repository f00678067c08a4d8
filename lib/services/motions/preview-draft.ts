import { z } from "zod";
import { assertSoundBody } from "../../core/governance/motions.ts";
import { sideEffectsOf } from "../../core/governance/side-effects.ts";
import type { Governance } from "../../core/governance/state.ts";
import { patchSchema, targetSchema } from "../../gate/schemas/motion.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { type Consequences, consequencesOf } from "./explain-motion.ts";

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
}

export function previewDraft(governance: Governance, draft: MotionDraft): DraftPreview {
  const { policy, version } = governance;
  assertSoundBody(policy, draft, { needsAuthorities: true });
  return { version, ...consequencesOf(draft, { policy, sideEffects: sideEffectsOf(governance, draft) }) };
}
