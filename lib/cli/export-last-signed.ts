import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { restoreNote } from "../core/crypto/checkpoint.ts";
import { openDatabase } from "../ledger/database/open.ts";
import { isLostKey } from "../ledger/keys/keyring.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { Bundle } from "../services/evidence/bundle/export-bundle.ts";
import { lastSignedBundle, type SavedNote } from "../services/evidence/bundle/export-last-signed.ts";
import { readEarlier } from "../core/verify/verifier.ts";
import type { ExportOptions } from "./commands/export.ts";
import { complain } from "./failure.ts";
import { locationOf, withLedger } from "./location.ts";
import { readStart } from "./read-start.ts";
import { writeLines } from "./write-lines.ts";

/** Only for a ledger whose key is lost: any other export is recorded. */
export async function exportLastSigned(options: ExportOptions): Promise<Bundle> {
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
