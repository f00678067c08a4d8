import { join } from "node:path";
import { parseVerifierKey } from "../core/crypto/verifier-key.ts";
import { readTextFile } from "../importers/text.ts";
import { openDatabase } from "../ledger/database/open.ts";
import { isLostKey } from "../ledger/keys/keyring.ts";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import { submitCheckpoint } from "../server/witness/client.ts";
import { parseAsked } from "../services/evidence/bundle/parse-asked.ts";
import { type Bundle, exportBundle } from "../services/evidence/bundle/export-bundle.ts";
import { salvageBundle } from "../services/evidence/bundle/salvage.ts";
import { readEarlier } from "../core/verify/verifier.ts";
import type { ExportOptions } from "./commands/export.ts";
import { exportLastSigned } from "./export-last-signed.ts";
import { complain } from "./failure.ts";
import { locationOf, withLedger } from "./location.ts";
import { print, printJson, warn } from "./output.ts";
import { readStart } from "./read-start.ts";
import { witnessesOf } from "./witness-option.ts";
import { writeLines } from "./write-lines.ts";

export async function exportToFile(options: ExportOptions): Promise<void> {
  const { out, content, json } = options;
  if (json && out === "-") throw new HoldfastError("invalid", "--json and --out - both need standard output.");
  const { checkpoint, records, witnesses } = await (options.lastCheckpoint ? exportLastSigned : exportNow)(options);
  for (const { refusal } of witnesses) if (refusal) complain(refusal);
  if (json) return printJson({ out, records, checkpoint, witnesses });
  const say = out === "-" ? warn : print;
  say(`Exported ${records.toLocaleString("en")} records${content ? ", with their content," : ""} to ${out}.`);
  for (const { name, size } of witnesses) say(`Witness ${name} has cosigned the ledger's first ${size} records.`);
  if (out !== "-") say(`To check it: holdfast verify ${out} --key ${join(options.data, "verifier.key")}`);
}

async function exportNow(options: ExportOptions): Promise<Bundle> {
  const request = {
    asked: parseAsked(options),
    content: options.content,
    since: options.since === undefined ? undefined : readEarlier(await readStart(options.since)).note,
    witnesses: witnessesOf(options),
    submit: submitCheckpoint,
  };
  try {
    return await withLedger(options, (ledger) => writeLines(options.out, () => exportBundle(ledger, request)));
  } catch (error) {
    if (isLostKey(error)) {
      const offer = "To export it up to its last signed checkpoint, which needs no key, use --last-checkpoint.";
      throw new HoldfastError(error.code, `${error.message} ${offer}`);
    }
    if (!isHoldfastError(error, "corrupt")) throw error;
    if (!request.asked) return salvage(options, error);
    throw new HoldfastError("corrupt", `${error.message} Export everything, and holdfast verify will list the faults.`);
  }
}

async function salvage(options: ExportOptions, fault: Error): Promise<Bundle> {
  complain(`${fault.message} Its records are exported unsigned and without content, for holdfast verify to examine.`);
  const origin = await readTextFile(join(options.data, "verifier.key"))
    .then((key) => parseVerifierKey(key).name)
    .catch(() => undefined);
  const database = await openDatabase(locationOf(options));
  try {
    return await writeLines(options.out, () => salvageBundle(database, origin));
  } finally {
    await database.close();
  }
}
