import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { RANGES } from "@/lib/services/review/bucket-counts.ts";
import { overview } from "@/lib/services/review/read-overview.ts";

const schema = z.object({ range: z.enum(RANGES).optional().catch(undefined) });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query: schema }, ({ ledger, query }) =>
  overview(ledger, query.range),
);
