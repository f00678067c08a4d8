import { z } from "zod";
import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { RANGES } from "@/lib/services/review/overview-buckets.ts";
import { overview } from "@/lib/services/review/overview.ts";

const schema = z.object({ range: z.enum(RANGES).optional().catch(undefined) });

export const GET = dashboardRoute("view", ({ ledger, query }) => overview(ledger, readQuery(query, schema).range));
