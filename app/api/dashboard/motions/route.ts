import { z } from "zod";
import { motionRequestSchema } from "@/lib/records/schemas/motion.ts";
import { dashboardRoute, readBody } from "@/lib/server/auth/route.ts";
import { proposeOnVersion } from "@/lib/services/motions/propose-on-version.ts";

const proposalSchema = z.strictObject({ request: motionRequestSchema, version: z.int().optional() });

export const POST = dashboardRoute("propose", async ({ ledger, request, viewer }) =>
  proposeOnVersion(ledger, { person: viewer.id, ...(await readBody(request, proposalSchema)) }),
);
