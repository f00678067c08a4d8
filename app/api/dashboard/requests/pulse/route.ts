import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { runtime } from "@/lib/server/runtime.ts";
import { readPulse } from "@/lib/services/requests/read-waiting.ts";

const pulseSchema = z.object({ seen: z.string().max(64).optional() });

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: pulseSchema },
  ({ ledger, viewer, query }) =>
    readPulse(ledger, viewer.id, { ...query, shouldStop: () => runtime().isStopping === true }),
);
