import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { retractApproval } from "@/lib/services/approvals/retract-approval.ts";

// Who may depends on the approval: an owner who is only a viewer may take back their own agent's.
export const POST = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => retractApproval(ledger, params.id, viewer.id),
);
