import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { foldOf } from "@/lib/services/trajectories/fold.ts";
import { summaryOf } from "@/lib/services/trajectories/summary.ts";

export const GET = dashboardRoute<{ id: string }>("view", async ({ ledger, params }) =>
  summaryOf(ledger, await foldOf(ledger, params.id)),
);
