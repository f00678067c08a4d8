import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { offerStarterUpgrade } from "@/lib/services/policy/offer-starter-upgrade.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, async ({ ledger }) => ({
  offer: await offerStarterUpgrade(ledger),
}));
