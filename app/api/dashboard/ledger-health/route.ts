import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readHealth } from "@/lib/services/health/read-health.ts";

export const GET = dashboardRoute("view", ({ ledger }) => readHealth(ledger));
