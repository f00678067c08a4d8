import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { rowsInSight } from "@/lib/services/motions/motions-in-sight.ts";
import { awaitedAgents } from "@/lib/services/people/list-awaited.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, async ({ ledger }) =>
  rowsInSight(ledger, awaitedAgents((await ledger.currentHead()).governance, ledger.now), ({ motion }) => motion),
);
