import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { viewRequestedAction } from "@/lib/services/requests/view-request.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => viewRequestedAction(ledger, params.id, viewer.id),
);
