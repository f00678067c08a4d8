import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { trajectoryQuerySchema } from "@/lib/services/review/list-queries.ts";
import { listTrajectories } from "@/lib/services/review/lists.ts";

export const GET = dashboardRoute("view", ({ ledger, query }) =>
  listTrajectories(ledger, readQuery(query, trajectoryQuerySchema)),
);
