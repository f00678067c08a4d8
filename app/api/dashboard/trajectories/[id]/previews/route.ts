import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { previewsOf } from "@/lib/services/trajectories/list-rows.ts";

const schema = z.object({ steps: z.string().regex(/^\d{1,15}(,\d{1,15}){0,99}$/, "give up to 100 record indexes") });

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"], query: schema },
  ({ ledger, params, query }) => previewsOf(ledger, params.id, query.steps.split(",").map(Number)),
);
