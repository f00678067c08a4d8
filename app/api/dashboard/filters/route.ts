import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { filterChoices } from "@/lib/services/review/list-activity.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => filterChoices(ledger));
