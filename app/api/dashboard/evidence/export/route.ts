import { z } from "zod";
import { HoldfastError } from "@/lib/core/records/errors.ts";
import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { download, streamOf } from "@/lib/server/download.ts";
import { submitCheckpoint } from "@/lib/server/witness/client.ts";
import { exportCsv } from "@/lib/services/evidence/export-csv.ts";
import { assertExportable } from "@/lib/services/evidence/assert-exportable.ts";
import { parseAsked } from "@/lib/services/evidence/bundle/parse-asked.ts";
import { exportBundle } from "@/lib/services/evidence/bundle/export-bundle.ts";
import { proveEarlier } from "@/lib/services/evidence/gather-cosignatures.ts";
import type { Asked } from "@/lib/core/verify/bundle.ts";
import { readEarlier } from "@/lib/core/verify/verifier.ts";

const fields = z.strictObject({
  format: z.enum(["bundle", "steps", "dispositions"]).default("bundle"),
  trajectory: z.string().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
  content: z.literal("on").optional(),
  since: z.string().optional(),
});

function extentOf(asked: Asked | undefined): string {
  if (!asked) return "all";
  if ("trajectory" in asked) return asked.trajectory;
  return `${asked.from?.slice(0, 10) ?? "founding"}-to-${asked.to?.slice(0, 10) ?? "now"}`;
}

/** Says whether this export could be made, and makes none. A form's refusal would otherwise replace the page. */
export const GET = dashboardRoute({ permission: "export", query: fields }, async ({ ledger, query }) => {
  const { since, ...extent } = query;
  await assertExportable(ledger, parseAsked(extent));
  if (since !== undefined && !(await proveEarlier(ledger, await ledger.currentHead(), readEarlier(since).note))) {
    throw new HoldfastError("conflict", "This ledger does not extend that checkpoint.");
  }
  return { ok: true };
});

/** A form's POST: the browser streams the answer to disk, and the server's guard refuses one from another origin. */
export const POST = dashboardRoute({ permission: "export" }, async ({ ledger, request, viewer }) => {
  const { format, content, since, ...extent } = readQuery(new URLSearchParams(await request.text()), fields);
  const wanted = { asked: parseAsked(extent), content: content === "on", person: viewer.id };
  const name = `holdfast-${format}-${extentOf(wanted.asked)}`;
  if (format !== "bundle") {
    const { lines } = await exportCsv(ledger, { ...wanted, table: format });
    return download(streamOf(lines), { name: `${name}.csv`, type: "text/csv; charset=utf-8" });
  }
  const earlier = since === undefined ? undefined : readEarlier(since).note;
  const { lines } = await exportBundle(ledger, { ...wanted, since: earlier, submit: submitCheckpoint });
  return download(streamOf(lines), { name: `${name}.jsonl`, type: "application/jsonl" });
});
