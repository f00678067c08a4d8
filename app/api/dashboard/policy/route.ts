import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { policyInForce } from "@/lib/services/policy/read-policy.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => policyInForce(ledger));
