import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { stepQuerySchema } from "@/lib/services/review/list-queries.ts";
import { listSteps } from "@/lib/services/review/lists.ts";

export const GET = dashboardRoute("view", ({ ledger, query }) => listSteps(ledger, readQuery(query, stepQuerySchema)));
