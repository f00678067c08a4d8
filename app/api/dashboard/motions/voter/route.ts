import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { voterOf } from "@/lib/services/motions/identify-voter.ts";

export const GET = dashboardRoute({ permission: "view", sight: "common" }, async ({ ledger, viewer, settings }) =>
  voterOf((await ledger.currentHead()).governance, viewer.id, settings),
);
