import { subjectExportSchema } from "@/lib/gate/schemas/subject.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { whileAllowed } from "@/lib/server/auth/while-allowed.ts";
import { download, streamOf } from "@/lib/server/download.ts";
import { exportSubject } from "@/lib/services/subjects/export/export-subject.ts";

const TYPES = { html: "text/html; charset=utf-8", json: "application/json" };

export const POST = dashboardRoute(
  { permission: "subjects", sight: "filtered", body: subjectExportSchema },
  async ({ ledger, viewer, body }) => {
    const { heading, lines } = await exportSubject(ledger, { ...body, person: viewer.id });
    const name = `personal-data-${heading.record}.${body.format}`;
    return download(streamOf(whileAllowed(lines, ledger, viewer)), { name, type: TYPES[body.format] });
  },
);
