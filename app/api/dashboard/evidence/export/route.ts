import { z } from "zod";
import type { Asked } from "@/lib/core/verify/bundle.ts";
import { readEarlier } from "@/lib/core/verify/verifier.ts";
import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { whileAllowed } from "@/lib/server/auth/while-allowed.ts";
import { download, streamOf } from "@/lib/server/download.ts";
import { submitCheckpoint } from "@/lib/server/witness/client.ts";
import { type BundleExport, checkBundleExport, exportBundle } from "@/lib/services/evidence/bundle/export-bundle.ts";
import { parseAsked } from "@/lib/services/evidence/bundle/parse-asked.ts";
import { checkCsvExport, exportCsv } from "@/lib/services/evidence/export-csv.ts";

const fields = z.strictObject({
  format: z.enum(["bundle", "steps", "dispositions"]).default("bundle"),
  trajectory: z.string().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
  content: z.literal("on").optional(),
  reason: z.string().max(2000).optional(),
  since: z.string().optional(),
});

function requestOf({ content, reason, since, ...extent }: z.output<typeof fields>, person: string): BundleExport {
  const earlier = since === undefined ? undefined : readEarlier(since).note;
  return { asked: parseAsked(extent), content: content === "on", reason, since: earlier, person };
}

function extentOf(asked: Asked | undefined): string {
  if (!asked) return "all";
  if ("trajectory" in asked) return asked.trajectory;
  return `${asked.from?.slice(0, 10) ?? "founding"}-to-${asked.to?.slice(0, 10) ?? "now"}`;
}

/** Says whether this export could be made, and makes none. A form's refusal would otherwise replace the page. */
export const GET = dashboardRoute(
  { permission: "export", sight: "filtered", query: fields },
  async ({ ledger, query, viewer }) => {
    const { format: table } = query;
    const wanted = requestOf(query, viewer.id);
    await (table === "bundle" ? checkBundleExport(ledger, wanted) : checkCsvExport(ledger, { ...wanted, table }));
    return { ok: true };
  },
);

/** A form's POST: the browser streams the answer to disk, and the server's guard refuses one from another origin. */
export const POST = dashboardRoute({ permission: "export", sight: "filtered" }, async ({ ledger, request, viewer }) => {
  const form = readQuery(new URLSearchParams(await request.text()), fields);
  const [{ format }, wanted] = [form, requestOf(form, viewer.id)];
  const { lines, asked } = await (format === "bundle"
    ? exportBundle(ledger, { ...wanted, submit: submitCheckpoint })
    : exportCsv(ledger, { ...wanted, table: format }));
  const [ending, type] = format === "bundle" ? ["jsonl", "application/jsonl"] : ["csv", "text/csv; charset=utf-8"];
  const name = `holdfast-${format}-${extentOf(asked)}.${ending}`;
  return download(streamOf(whileAllowed(lines, ledger, viewer)), { name, type });
});
