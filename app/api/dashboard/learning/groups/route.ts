import { z } from "zod";
import { idSchema } from "@/lib/core/records/schemas/names.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { rolloutGroups } from "@/lib/services/learning/group-rollouts.ts";

const schema = z.object({ group: idSchema.optional() });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query: schema }, ({ ledger, query }) =>
  rolloutGroups(ledger, query.group),
);
