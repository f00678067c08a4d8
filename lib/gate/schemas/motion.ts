import { z } from "zod";
import type { JsonObject } from "../../core/records/json.ts";
import { type ErasureBody, LONGEST_REASON, type MotionText, type RevocationTarget } from "../../core/records/motion.ts";
import { idSchema, projectSchema } from "../../core/records/schemas/names.ts";
import { listOf, textLike, textUpTo } from "../../core/records/schemas/parts.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import { actionSchema } from "./step.ts";
import { subjectSchema } from "./subject.ts";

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
  z.strictObject({
    kind: z.literal("amendment"),
    ...words,
    patch: patchSchema,
    version: z.int().min(1).optional().describe("The policy version that the patch was drafted on."),
  }),
  z.strictObject({ kind: z.literal("revocation"), ...words, target: targetSchema }),
  z.strictObject({ kind: z.literal("release"), ...words, hold: idSchema.describe("The hold to release.") }),
  z
    .strictObject({
      kind: z.literal("erasure"),
      ...words,
      trajectory: idSchema.optional().describe("The one trajectory to erase."),
      subject: subjectSchema.optional().describe("In place of `trajectory`: erases all that have this subject."),
    })
    .refine(
      ({ trajectory, subject }) => (trajectory === undefined) !== (subject === undefined),
      "must name either a trajectory or a subject",
    ),
  z.strictObject({ kind: z.literal("recovery"), ...words }),
]);
export type MotionRequest = z.infer<typeof motionRequestSchema>;

/** A request in which a subject, if it names one, is a pseudonym. */
export type ResolvedRequest = Exclude<MotionRequest, { kind: "erasure" }> | (ErasureBody & MotionText);

const everyStanding = {
  similar: textUpTo(1000).describe("The exception's own `similar`."),
  until: z.iso
    .datetime({ precision: 3, error: "must be a time in UTC with milliseconds, such as 2030-01-31T12:00:00.000Z" })
    .describe("When it ends."),
};

export const standingSchema = z.discriminatedUnion("reach", [
  z.strictObject({ reach: z.literal("trajectory"), ...everyStanding }),
  z.strictObject({ reach: z.literal("project"), project: projectSchema, ...everyStanding }),
]) satisfies z.ZodType<StandingTerms>;

export const ballotSchema = z.strictObject({
  authority: idSchema.describe("The voter. On an exception, anybody who may answer it."),
  vote: z.enum(["approve", "reject"]),
  standing: standingSchema.optional().describe("With an approval of an exception: approves its kind of action ahead."),
  reason: textUpTo(LONGEST_REASON)
    .regex(/\S/, "must say something")
    .optional()
    .describe("With a no to an exception: ends it at once, and is told to the agent."),
  salt: textLike(/^[0-9a-f]{32}$/, "must be 16 random bytes in lower-case hex")
    .optional()
    .describe("With `reason`, whose salted hash is signed as `text`."),
  signature: z
    .string()
    .max(16_384)
    .describe(
      "Over `holdfast/vote/v1\\n` + digest + `\\n` + vote, and then `\\n` + JCS of `{ standing }` or `{ text }` if there is one.",
    ),
});

export const redemptionSchema = z.strictObject({
  receipt: z.string().max(1024),
  action: actionSchema,
});
