import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listAgents } from "@/lib/services/agents/list-agents.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => listAgents(ledger));
