import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readAgent } from "@/lib/services/agents/read-agent.ts";

export const GET = dashboardRoute<{ id: string }>("view", ({ ledger, params }) => readAgent(ledger, params.id));
