import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readHealth } from "@/lib/services/admin/read-health.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => readHealth(ledger));
