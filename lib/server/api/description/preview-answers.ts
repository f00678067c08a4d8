import { z } from "zod";
import { VERDICTS } from "../../../core/records/decision.ts";
import { idSchema } from "../../../core/records/schemas/names.ts";
import { patchSchema } from "../../../gate/schemas/motion.ts";
import type { DryRun } from "../../../services/motions/dry-run.ts";
import type { Comparison } from "../../../services/policy/compare-copy.ts";
import { sideEffectsSchema } from "./answers.ts";

const count = z.int().min(0);

const shiftSchema = z.object({
  from: z.enum(VERDICTS),
  to: z.enum(VERDICTS),
  rule: idSchema.optional().describe("With an authority's key: the rule that makes the difference."),
  check: z.string().optional().describe("With an authority's key: the check, where no rule of the policy does."),
  steps: count,
});

export const previewSchema = z.object({
  version: z.int().min(1),
  sideEffects: sideEffectsSchema,
  impact: z
    .object({
      reach: z.enum(["content", "records", "own"]).describe("Steps with content, all records, or the agent's own."),
      covered: count,
      total: count,
      unjudged: count.describe(
        "Steps that were left out: only a labelled value could tell, or for a token a tool's arguments.",
      ),
      tooSlow: z.literal(true).optional().describe("It stopped early: the draft's rules took too long over one step."),
      shifts: z.array(shiftSchema).describe("How many steps would get another verdict."),
    })
    .nullable()
    .describe("Null if no verdict depends on what the draft changes."),
}) satisfies z.ZodType<DryRun>;

export const comparisonSchema = z.object({
  undone: z
    .array(
      z.object({
        version: z.int().min(2),
        motion: idSchema,
        path: z.array(z.string()),
        item: (z.unknown() as z.ZodType<Comparison["undone"][number]["item"]>).optional(),
        change: z.enum(["added", "removed", "changed"]),
        conflicts: z.boolean().describe("The copy changes the same thing in another way."),
      }),
    )
    .describe("The ratified changes that the copy lacks."),
  catchUp: patchSchema,
  open: z.array(idSchema).describe("The caller's open additions that the copy holds, if it only adds."),
  rest: patchSchema,
}) satisfies z.ZodType<Comparison>;
