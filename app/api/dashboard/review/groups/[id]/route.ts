import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { viewGroup } from "@/lib/services/review/read-queue.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered", params: ["id"] }, ({ ledger, params }) =>
  viewGroup(ledger, params.id),
);
