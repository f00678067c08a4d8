import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { draftSchema, previewDraft } from "@/lib/services/motions/preview-draft.ts";

export const POST = dashboardRoute(
  { permission: "propose", sight: "filtered", body: draftSchema },
  ({ ledger, body }) => previewDraft(ledger, body),
);
