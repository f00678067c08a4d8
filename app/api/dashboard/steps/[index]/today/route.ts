import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { parseIndex, readStep } from "@/lib/services/steps/read-step.ts";
import { judgedToday } from "@/lib/services/steps/judge-today.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["index"] },
  async ({ ledger, params }) => judgedToday(ledger, (await readStep(ledger, parseIndex(params.index))).step),
);
