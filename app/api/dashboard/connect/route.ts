import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readArrivals } from "@/lib/services/agents/arrivals.ts";

export const GET = dashboardRoute("view", ({ ledger }) => readArrivals(ledger));
