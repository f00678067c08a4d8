import { dashboardRoute, readBody, readQuery } from "@/lib/server/auth/route.ts";
import { pagingQuerySchema } from "@/lib/services/review/parse-filters.ts";
import { settle, settlementSchema } from "@/lib/services/review/settle.ts";
import { listSettled } from "@/lib/services/review/list-settled.ts";

export const GET = dashboardRoute("view", ({ ledger, query }) =>
  listSettled(ledger, readQuery(query, pagingQuerySchema)),
);

export const POST = dashboardRoute("review", async ({ ledger, request, viewer }) =>
  settle(ledger, viewer.id, await readBody(request, settlementSchema)),
);
