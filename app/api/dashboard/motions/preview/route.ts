import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { draftSchema, previewDraft } from "@/lib/services/motions/preview-draft.ts";

export const POST = dashboardRoute({ permission: "propose", body: draftSchema }, async ({ ledger, body }) =>
  previewDraft((await ledger.currentHead()).governance, body),
);
