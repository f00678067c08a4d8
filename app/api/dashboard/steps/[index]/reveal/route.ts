import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { revealLabel } from "@/lib/services/steps/oversee-step.ts";
import { parseIndex, readStep } from "@/lib/services/steps/read-step.ts";

const schema = z.strictObject({
  label: z.string().max(128),
  reason: z.string().max(2000),
  isWhole: z.boolean().optional(),
});

export const POST = dashboardRoute(
  { permission: "review", sight: "filtered", params: ["index"], body: schema },
  async ({ ledger, params, body, viewer }) => {
    const { label, reason, isWhole } = body;
    const { step } = await readStep(ledger, parseIndex(params.index));
    return revealLabel(ledger, { step, label, reason, person: viewer.id, limit: isWhole ? Infinity : undefined });
  },
);
