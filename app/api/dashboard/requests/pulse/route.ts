import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { readPulse } from "@/lib/services/requests/read-waiting.ts";

export const GET = dashboardRoute({ permission: "view" }, ({ ledger, viewer }) => readPulse(ledger, viewer.id));
