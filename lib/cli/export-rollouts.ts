import { HoldfastError } from "../core/records/errors.ts";
import { counted } from "../authoring/meaning/change.ts";
import { parseAsked } from "../services/evidence/bundle/parse-asked.ts";
import { exportRollouts } from "../services/learning/export-rollouts.ts";
import type { ExportOptions } from "./commands/export.ts";
import { withLedger } from "./location.ts";
import { print, printJson, warn } from "./output.ts";
import { writeLines } from "./write-lines.ts";

export async function exportRolloutsToFile(options: ExportOptions): Promise<void> {
  const { out, json } = options;
  if (json && out === "-") throw new HoldfastError("invalid", "--json and --out - both need standard output.");
  const asked = parseAsked(options);
  const { rollouts } = await withLedger(options, (ledger) => writeLines(out, () => exportRollouts(ledger, { asked })));
  if (json) return printJson({ out, rollouts });
  (out === "-" ? warn : print)(`Exported ${counted(rollouts, "rollout")} to ${out}, with labelled values masked.`);
}
