import { z } from "zod";
import { hashSchema, idSchema } from "../../core/records/schemas/names.ts";
import { MOST_FOUNDERS } from "../../services/admin/founding/check-plan.ts";

const planSchema = z.strictObject({
  founders: z
    .array(z.strictObject({ id: idSchema, name: z.string().trim().min(1).max(256) }))
    .min(1)
    .max(MOST_FOUNDERS),
  quorum: z.int().min(1),
  selfApproval: z.boolean(),
  policyText: z.string().max(2 * 1024 * 1024),
});

const token = z.string().max(256);

export const foundingRequestSchema = z.discriminatedUnion("act", [
  z.strictObject({ act: z.literal("look"), token }),
  z.strictObject({
    act: z.literal("plan"),
    token,
    plan: planSchema,
    formerIds: z.array(idSchema.nullable()).max(MOST_FOUNDERS).optional(),
  }),
  z.strictObject({ act: z.literal("enrol"), token, id: idSchema, key: z.string().trim().max(2048) }),
  z.strictObject({
    act: z.literal("confirm"),
    token,
    id: idSchema,
    digest: hashSchema,
    signature: z.string().max(16_384).optional(),
  }),
  z.strictObject({ act: z.literal("found"), token, digest: hashSchema }),
  z.strictObject({ act: z.literal("invite"), token, id: idSchema }),
]);

export type FoundingRequest = z.infer<typeof foundingRequestSchema>;
