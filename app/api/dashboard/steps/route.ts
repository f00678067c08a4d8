import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { stepQuerySchema } from "@/lib/services/monitor/list-queries.ts";
import { listSteps } from "@/lib/services/monitor/lists.ts";

export const GET = dashboardRoute("view", ({ ledger, query }) => listSteps(ledger, readQuery(query, stepQuerySchema)));
