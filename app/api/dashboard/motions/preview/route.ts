import { dashboardRoute, readBody } from "@/lib/server/auth/route.ts";
import { draftSchema, previewDraft } from "@/lib/services/motions/preview-draft.ts";

export const POST = dashboardRoute("propose", async ({ ledger, request }) =>
  previewDraft((await ledger.currentHead()).governance, await readBody(request, draftSchema)),
);
