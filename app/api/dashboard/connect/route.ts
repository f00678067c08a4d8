import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { latestArrival } from "@/lib/services/authority/arrival.ts";

export const GET = dashboardRoute("view", ({ ledger }) => latestArrival(ledger));
