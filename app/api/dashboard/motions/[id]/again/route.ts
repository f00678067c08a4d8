import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { proposeAgain } from "@/lib/services/motions/propose-again.ts";

export const POST = dashboardRoute(
  { permission: "propose", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => proposeAgain(ledger, { id: params.id, person: viewer.id }),
);
