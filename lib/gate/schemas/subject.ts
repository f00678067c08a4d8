import { z } from "zod";
import { idSchema } from "../../core/records/schemas/names.ts";
import { listOf } from "../../core/records/schemas/parts.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { canonicalSubject, LONGEST_SUBJECT } from "../../extract/subject.ts";

export const subjectSchema = z
  .union([z.string(), z.int()], "must be text or a whole number, such as a customer's id")
  .refine((reference) => String(reference).length <= LONGEST_SUBJECT, {
    error: `must have at most ${LONGEST_SUBJECT} characters`,
    abort: true,
  })
  .refine((reference) => /[\p{L}\p{N}]/u.test(canonicalSubject(reference)), "must have a letter or a digit")
  .describe("Your reference for a person. No record holds it.") satisfies z.ZodType<SubjectReference>;

export const subjectQuestionSchema = z.strictObject({
  subject: subjectSchema,
  reason: z.string().max(2000).regex(/\S/, "must say why"),
});

export const subjectExportSchema = subjectQuestionSchema.extend({
  format: z.enum(["html", "json"]),
  withhold: listOf(idSchema).optional(),
});
