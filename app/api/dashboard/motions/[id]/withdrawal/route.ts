import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { withdrawMotion } from "@/lib/services/motions/cast-vote.ts";

export const POST = dashboardRoute(
  { permission: "propose", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => withdrawMotion(ledger, params.id, { person: viewer.id }),
);
