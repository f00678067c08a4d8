import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { briefOf } from "@/lib/services/steps/summarise-step.ts";
import { parseIndex, readStep } from "@/lib/services/steps/read-step.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["index"] },
  async ({ ledger, params }) => briefOf(ledger, (await readStep(ledger, parseIndex(params.index))).step),
);
