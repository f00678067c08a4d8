import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { trajectoryQuerySchema } from "@/lib/services/review/parse-filters.ts";
import { listTrajectories } from "@/lib/services/review/list-activity.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: trajectoryQuerySchema },
  ({ ledger, query }) => listTrajectories(ledger, query),
);
