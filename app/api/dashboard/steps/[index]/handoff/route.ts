import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { handoffOf } from "@/lib/services/steps/compare-handoff.ts";
import { parseIndex, readStep } from "@/lib/services/steps/read-step.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["index"] },
  async ({ ledger, params }) => handoffOf(ledger, (await readStep(ledger, parseIndex(params.index))).step),
);
