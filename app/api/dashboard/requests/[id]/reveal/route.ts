import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { revealToSign } from "@/lib/services/requests/reveal-to-sign.ts";

export const POST = dashboardRoute(
  { permission: "review", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => revealToSign(ledger, { id: params.id, person: viewer.id }),
);
