import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readAgent } from "@/lib/services/agents/read-agent.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered", params: ["id"] }, ({ ledger, params }) =>
  readAgent(ledger, params.id),
);
