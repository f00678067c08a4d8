import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readRetention } from "@/lib/services/retention/read-retention.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => readRetention(ledger));
