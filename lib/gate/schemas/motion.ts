import { z } from "zod";
import type { JsonObject } from "../../core/records/json.ts";
import type { RevocationTarget } from "../../core/records/motion.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { listOf, textUpTo } from "../../core/records/schemas/parts.ts";
import { actionSchema } from "./step.ts";

export const patchSchema = (z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>).describe(
  "A JSON merge patch (RFC 7386) on the policy.",
);

export const targetSchema = z
  .union(
    [
      z.strictObject({ agent: idSchema }),
      z.strictObject({ trajectory: idSchema, grant: idSchema }),
      z.strictObject({ all: z.literal(true) }),
      z.strictObject({ rule: idSchema }),
    ],
    "must be { agent }, { trajectory, grant }, { all: true } or { rule }",
  )
  .describe("What a revocation takes away.") satisfies z.ZodType<RevocationTarget>;

const words = {
  title: textUpTo(200).describe("One line that says what the motion does."),
  reason: z.string().max(20_000).describe("Why it should be ratified."),
  cites: listOf(z.strictObject({ trajectory: idSchema, step: idSchema }), 100)
    .optional()
    .describe("Steps that show the need."),
};

export const motionRequestSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("amendment"), ...words, patch: patchSchema }),
  z.strictObject({ kind: z.literal("revocation"), ...words, target: targetSchema }),
  z.strictObject({ kind: z.literal("erasure"), ...words, trajectory: idSchema }),
  z.strictObject({ kind: z.literal("recovery"), ...words }),
]);
export type MotionRequest = z.infer<typeof motionRequestSchema>;

export const ballotSchema = z.strictObject({
  authority: idSchema,
  vote: z.enum(["approve", "reject"]),
  signature: z.string().max(16_384).describe("Over `holdfast/vote/v1\\n` + digest + `\\n` + vote."),
});

export const redemptionSchema = z.strictObject({
  receipt: z.string().max(1024),
  action: actionSchema,
});
