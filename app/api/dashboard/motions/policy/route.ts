import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { policyInSight } from "@/lib/services/policy/policy-in-sight.ts";

/** What the editor starts from, and watches. */
export const GET = dashboardRoute({ permission: "propose", sight: "filtered" }, async ({ ledger }) => {
  const { policy, version } = (await ledger.currentHead()).governance;
  return { policy: policyInSight(ledger, policy), version };
});
