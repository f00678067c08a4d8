import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { policyHistory } from "@/lib/services/policy/list-versions.ts";

const schema = z.object({ before: z.coerce.number().int().min(2).optional() });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query: schema }, ({ ledger, query }) =>
  policyHistory(ledger, query.before),
);
