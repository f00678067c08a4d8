import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { pastExports } from "@/lib/services/evidence/list-exports.ts";

const paging = z.object({ before: z.coerce.number().int().min(0).optional() });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query: paging }, ({ ledger, query }) =>
  pastExports(ledger, query.before),
);
