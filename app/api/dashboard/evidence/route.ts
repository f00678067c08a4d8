import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { evidenceOverview } from "@/lib/services/evidence/read-overview.ts";

export const GET = dashboardRoute({ permission: "view", sight: "common" }, ({ ledger }) => evidenceOverview(ledger));
