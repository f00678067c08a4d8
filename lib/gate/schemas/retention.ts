import { z } from "zod";
import { idSchema } from "../../core/records/schemas/names.ts";
import { textUpTo } from "../../core/records/schemas/parts.ts";
import { subjectSchema } from "./subject.ts";

export const holdRequestSchema = z.strictObject({
  target: z
    .union(
      [
        z.strictObject({ trajectory: idSchema }),
        z.strictObject({ subject: subjectSchema }),
        z.strictObject({ agent: idSchema }),
      ],
      "must be { trajectory }, { subject } or { agent }",
    )
    .describe("What is not to be erased."),
  reason: textUpTo(2000).regex(/\S/, "must say something").describe("Why, such as a case's number."),
});
export type HoldRequest = z.infer<typeof holdRequestSchema>;

export const dateConfirmationSchema = z.strictObject({
  date: z.iso.date("must be a date such as 2030-01-31").describe("Today's date, as the authority knows it."),
});
