import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { pagingQuerySchema } from "@/lib/services/review/parse-filters.ts";
import { settle, settlementSchema } from "@/lib/services/review/settle.ts";
import { listSettled } from "@/lib/services/review/list-settled.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: pagingQuerySchema },
  ({ ledger, query }) => listSettled(ledger, query),
);

export const POST = dashboardRoute(
  { permission: "review", sight: "filtered", body: settlementSchema },
  ({ ledger, body, viewer }) => settle(ledger, viewer.id, body),
);
