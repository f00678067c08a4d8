import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { policyInForce } from "@/lib/services/policy/policy-in-force.ts";

export const GET = dashboardRoute("view", ({ ledger }) => policyInForce(ledger));
