import { z } from "zod";
import { motionRequestSchema } from "@/lib/gate/schemas/motion.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listMotions } from "@/lib/services/motions/list-motions.ts";
import { submitMotion } from "@/lib/services/motions/propose-motion.ts";

const proposalSchema = z.strictObject({ request: motionRequestSchema, version: z.int().optional() });

const listSchema = z.object({
  kind: z.enum(["amendment", "revocation", "erasure", "release", "recovery"]).optional(),
  before: z.coerce.number().int().min(0).optional(),
});

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: listSchema },
  ({ ledger, viewer, query }) => listMotions(ledger, { viewer: viewer.id, ...query }),
);

export const POST = dashboardRoute(
  { permission: "propose", sight: "filtered", body: proposalSchema },
  async ({ ledger, body, viewer }) => {
    const { request, version } = body;
    const drafted = request.kind === "amendment" ? { version, ...request } : request;
    return (await submitMotion(ledger, { person: viewer.id }, drafted)).motion;
  },
);
