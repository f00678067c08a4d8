import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listRepairs } from "@/lib/services/learning/list-repairs.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => listRepairs(ledger));
