import { z } from "zod";
import { idSchema } from "@/lib/core/records/schemas/names.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { draftSchema } from "@/lib/services/motions/preview-draft.ts";
import { impactOfDraft } from "@/lib/services/motions/preview-impact.ts";

const querySchema = z.object({ first: idSchema.optional() });

// A draft's labels and rules can ask questions of masked content, so this is only for those who may reveal it.
export const POST = dashboardRoute(
  { permission: "review", sight: "filtered", query: querySchema, body: draftSchema },
  ({ ledger, body, query }) => impactOfDraft(ledger, body, query.first ? [query.first] : []),
);
