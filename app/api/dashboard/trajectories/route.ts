import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { trajectoryQuerySchema } from "@/lib/services/review/parse-filters.ts";
import { listTrajectories } from "@/lib/services/review/list-activity.ts";

export const GET = dashboardRoute("view", ({ ledger, query }) =>
  listTrajectories(ledger, readQuery(query, trajectoryQuerySchema)),
);
