import { z } from "zod";
import { idSchema } from "../../../core/records/schemas/names.ts";
import type { ClockJump } from "../../../services/retention/confirm-date.ts";
import type { DueCount, ErasureObstacles } from "../../../services/retention/words.ts";
import type { PlacedHold } from "../../../services/retention/place-hold.ts";
import type { RetentionView } from "../../../services/retention/read-retention.ts";

const [time, count] = [z.iso.datetime(), z.int().min(0)];

export const obstaclesSchema = z.object({
  holds: z.array(idSchema).describe("The holds that stand in its way."),
  young: z
    .object({ min: z.string(), until: time, awaitsDate: z.literal(true).optional() })
    .optional()
    .describe("`retention.min` forbids it until then, or until an authority confirms the date after a jump."),
}) satisfies z.ZodType<ErasureObstacles>;

export const dueCountSchema = z.object({ count, isAtLeast: z.literal(true).optional() }) satisfies z.ZodType<DueCount>;

export const clockJumpSchema = z.object({
  since: time.describe("The last time before the jump."),
  now: time,
}) satisfies z.ZodType<ClockJump>;

export const holdSchema = z.object({
  id: idSchema,
  target: z.union([
    z.object({ trajectory: idSchema }),
    z.object({ subject: z.string().describe("Its pseudonym.") }),
    z.object({ agent: idSchema }),
  ]),
  time,
  person: idSchema,
  name: z.string(),
  reason: z.string().optional().describe("Masked."),
  releasing: idSchema.optional().describe("The open motion that would release it."),
  released: z.object({ motion: idSchema.optional(), time }).optional(),
  coversNothingYet: z.literal(true).optional().describe("On placing it: no trajectory has this subject so far."),
}) satisfies z.ZodType<PlacedHold>;

export const retentionSchema = z.object({
  terms: z.object({ min: z.string().optional(), max: z.string().optional() }),
  version: z.int().min(1),
  jump: clockJumpSchema.optional().describe("Retention waits for an authority to confirm the date."),
  confirmed: z.object({ name: z.string(), time }).optional().describe("The latest confirmation of the date."),
  due: z.array(z.object({ trajectory: idSchema, time })).describe("The next that `max` erases."),
  erased: z
    .array(z.object({ trajectory: idSchema, time, motion: idSchema.optional(), max: z.string().optional() }))
    .describe("The latest that were erased, by a motion or under `max`."),
  totals: z.object({ byRetention: count, byMotion: count }).optional(),
  holds: z.array(holdSchema),
  moreHolds: count,
}) satisfies z.ZodType<RetentionView>;
