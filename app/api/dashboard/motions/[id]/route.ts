import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { viewMotion } from "@/lib/services/motions/view-motion.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered", params: ["id"] }, ({ ledger, params }) =>
  viewMotion(ledger, params.id),
);
