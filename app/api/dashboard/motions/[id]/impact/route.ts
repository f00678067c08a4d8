import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { impactOfMotion } from "@/lib/services/motions/preview-impact.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered", params: ["id"] }, ({ ledger, params }) =>
  impactOfMotion(ledger, params.id),
);
