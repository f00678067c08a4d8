import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { impactOfRepair } from "@/lib/services/learning/list-repairs.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered", params: ["id"] }, ({ ledger, params }) =>
  impactOfRepair(ledger, params.id),
);
