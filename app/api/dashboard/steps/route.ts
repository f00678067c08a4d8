import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { stepQuerySchema } from "@/lib/services/review/parse-filters.ts";
import { listSteps } from "@/lib/services/review/list-activity.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: stepQuerySchema },
  ({ ledger, query }) => listSteps(ledger, query),
);
