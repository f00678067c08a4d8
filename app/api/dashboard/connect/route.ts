import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readArrivals } from "@/lib/services/agents/read-arrivals.ts";

export const GET = dashboardRoute({ permission: "view" }, ({ ledger }) => readArrivals(ledger));
