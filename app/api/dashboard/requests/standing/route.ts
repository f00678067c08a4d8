import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listApprovals } from "@/lib/services/approvals/list-approvals.ts";
import { pageOfAgent } from "../query.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: pageOfAgent },
  ({ ledger, viewer, query }) => listApprovals(ledger, { viewer: viewer.id, ...query }),
);
