import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { counted } from "../authoring/meaning/change.ts";
import { restoreNote } from "../core/crypto/checkpoint.ts";
import { parseVerifierKey } from "../core/crypto/verifier-key.ts";
import { readTextFile } from "../importers/text.ts";
import { openDatabase } from "../ledger/database/open.ts";
import { isLostKey } from "../ledger/keys/keyring.ts";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import { submitCheckpoint } from "../server/witness/client.ts";
import { lastSignedBundle, type SavedNote } from "../services/evidence/bundle/export-last-signed.ts";
import { parseAsked } from "../services/evidence/bundle/parse-asked.ts";
import { type Bundle, exportBundle } from "../services/evidence/bundle/export-bundle.ts";
import { salvageBundle } from "../services/evidence/bundle/salvage.ts";
import { readEarlier } from "../core/verify/verifier.ts";
import { exportRollouts } from "../services/learning/export-rollouts.ts";
import { complain } from "./failure.ts";
import { locationOf, withLedger } from "./location.ts";
import { print, printJson, warn } from "./output.ts";
import { readStart } from "./read-start.ts";
import { witnessesOf } from "./witness-option.ts";
import { writeLines } from "./write-lines.ts";

export interface ExportOptions {
  data: string;
  out: string;
  trajectory?: string;
  from?: string;
  to?: string;
  content?: boolean;
  since?: string;
  witness?: string[];
  lastCheckpoint?: string | true;
  rollouts?: boolean;
  json?: boolean;
}

export async function exportToFile(options: ExportOptions): Promise<void> {
  const { out, content, json } = options;
  if (json && out === "-") throw new HoldfastError("invalid", "--json and --out - both need standard output.");
  if (options.rollouts) return exportRolloutsToFile(options);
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

/** Only for a ledger whose key is lost: any other export is recorded. */
async function exportLastSigned(options: ExportOptions): Promise<Bundle> {
  await withLedger(options, () => {
    throw new HoldfastError("invalid", "The gate's key is here, so export without --last-checkpoint.");
  }).catch((error: unknown) => {
    if (!isLostKey(error)) throw error;
  });
  const saved = await savedNotes(options);
  const database = await openDatabase(locationOf(options));
  try {
    const bundle = await writeLines(options.out, () => lastSignedBundle(database, saved));
    const { source, leftOut, passedOver } = bundle;
    for (const sentence of passedOver) complain(sentence);
    const rest = leftOut === 0 ? "every record" : `all but the last ${leftOut} of the records`;
    complain(`Without the gate's key this export is not recorded. It ends at ${source}, which covers ${rest}.`);
    return bundle;
  } finally {
    await database.close();
  }
}

async function savedNotes({ data, lastCheckpoint }: ExportOptions): Promise<SavedNote[]> {
  const names = existsSync(data) ? readdirSync(data).filter((name) => name.endsWith(".checkpoint")) : [];
  const notes: SavedNote[] = [];
  for (const source of names.map((name) => join(data, name))) {
    notes.push({ source, note: restoreNote(await readStart(source)) });
  }
  if (typeof lastCheckpoint === "string") {
    notes.push({ source: lastCheckpoint, note: readEarlier(await readStart(lastCheckpoint)).note });
  }
  return notes;
}

async function exportRolloutsToFile(options: ExportOptions): Promise<void> {
  const { out, json } = options;
  const asked = parseAsked(options);
  const { rollouts } = await withLedger(options, (ledger) => writeLines(out, () => exportRollouts(ledger, { asked })));
  if (json) return printJson({ out, rollouts });
  (out === "-" ? warn : print)(`Exported ${counted(rollouts, "rollout")} to ${out}, with labelled values masked.`);
}
