import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { awaitedAgents } from "@/lib/services/people/list-awaited.ts";

export const GET = dashboardRoute({ permission: "view" }, async ({ ledger }) =>
  awaitedAgents((await ledger.currentHead()).governance, ledger.now),
);
