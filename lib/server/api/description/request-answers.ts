import { z } from "zod";
import { idSchema } from "../../../core/records/schemas/names.ts";
import { standingSchema } from "../../../gate/schemas/motion.ts";
import type { PersonsRequests } from "../../../services/requests/list-for-person.ts";

const count = z.int().min(0);

export const requestsSchema = z.object({
  waiting: z
    .array(
      z.object({
        id: idSchema,
        time: z.iso.datetime(),
        agent: idSchema.describe("The listed agent."),
        project: z.string().optional(),
        summary: z.string().describe("The start of the action, masked."),
        approvals: count,
        needed: count,
        mayAnswer: z.boolean().describe("Whether it waits for the caller, among others."),
      }),
    )
    .describe("The open exceptions. Those that the caller can answer come first."),
  standing: z
    .array(
      z.object({
        id: idSchema.describe("Its exception."),
        agent: idSchema,
        trajectory: idSchema.describe("Where it was asked for."),
        terms: standingSchema,
        coverage: z.array(z.string()).describe("What it covers, in sentences."),
        givenBy: z.array(z.object({ id: idSchema, name: z.string() })),
        uses: count,
        mayRetract: z.boolean().describe("Whether the caller may take it back."),
      }),
    )
    .describe("The standing approvals in force, the newest first."),
  more: z.object({ waiting: count, standing: count }).describe("How many of each were left out."),
}) satisfies z.ZodType<PersonsRequests>;
