import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { endAgent } from "@/lib/services/enrolment/end-agent.ts";

export const POST = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => endAgent(ledger, { agent: params.id, person: viewer.id }),
);
