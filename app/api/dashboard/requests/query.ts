import { z } from "zod";
import { idSchema } from "@/lib/core/records/schemas/names.ts";

export const ofAgent = z.object({ agent: idSchema.optional() });
export const pageOfAgent = ofAgent.extend({ before: z.coerce.number().int().min(0).optional() });
