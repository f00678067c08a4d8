import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { ledgerHealth } from "@/lib/services/health/ledger-health.ts";

export const GET = dashboardRoute("view", () => ledgerHealth());
