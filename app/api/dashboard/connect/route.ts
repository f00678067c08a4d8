import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readArrivals } from "@/lib/services/agents/list-agents.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => readArrivals(ledger));
