import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { maskedContent } from "@/lib/services/privacy/mask-content.ts";
import { parseIndex, readStep } from "@/lib/services/steps/read-step.ts";

/** All of it, uncut. */
export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["index"] },
  async ({ ledger, params }) =>
    maskedContent(ledger, (await readStep(ledger, parseIndex(params.index))).step, { limit: Infinity }),
);
