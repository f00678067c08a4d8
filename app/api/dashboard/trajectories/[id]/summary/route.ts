import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { foldChain } from "@/lib/ledger/read/fold-chain.ts";
import { summaryOf } from "@/lib/services/trajectories/summarise-trajectory.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"] },
  async ({ ledger, params }) => summaryOf(ledger, await foldChain(ledger, params.id)),
);
