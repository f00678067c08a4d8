import { existsSync } from "node:fs";
import type { Command } from "commander";
import { commandClocks } from "../../ledger/integrity/gate-clock.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import type { KnownCheckpoint } from "../../ledger/backup/restore.ts";
import { locationOf } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson, warn } from "../output.ts";

interface Options {
  data: string;
  checkpoint: string[];
  erasures: string[];
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("restore")
    .description("load a backup into a database that holds no ledger")
    .argument("<file>", "what holdfast backup wrote, gzipped or not")
    .addOption(dataOption())
    .option("--checkpoint <file>", "a checkpoint to compare it with; repeatable", another, [])
    .option("--erasures <file>", "a later backup, bundle, receipt or erasures.jsonl; repeatable", another, [])
    .option("--json", "print the result as JSON")
    .action(restoreFrom);
}

function another(file: string, earlier: string[]): string[] {
  return [...earlier, file];
}

async function restoreFrom(file: string, options: Options): Promise<void> {
  const { data, json } = options;
  const { linesOfFile, openBackup } = await import("../../ledger/backup/read-backup.ts");
  const backup = await openBackup(linesOfFile(file));
  const [
    { openDatabase },
    { assertFolderFits },
    { Keyring },
    { KnownHead, knownCheckpointPath },
    { ledgerIn },
    { restore },
  ] = await Promise.all([
    import("../../ledger/database/open.ts"),
    import("../../ledger/integrity/folder-identity.ts"),
    import("../../ledger/keys/keyring.ts"),
    import("../../ledger/integrity/known-head.ts"),
    import("../../ledger/open.ts"),
    import("../../ledger/backup/restore.ts"),
  ]);
  const { header } = backup;
  const keyring = new Keyring(data);
  if (!keyring.find(header.gateKey)) {
    const message = `A backup holds no key. First copy the gate*.key files into ${data}: none there is ${header.gateKey}.`;
    throw new HoldfastError("invalid", message);
  }
  assertFolderFits(data, header);
  const sources = [...options.checkpoint, ...[knownCheckpointPath(data)].filter(existsSync)];
  const known = await Promise.all(sources.map((source) => readCheckpoint(source, header.ledger)));
  const erasures = await (await import("../restore-erasures.ts")).gatherErasures(options, header.ledger);

  const database = await openDatabase(locationOf(options));
  try {
    const folder = new KnownHead(data, header.ledger);
    const [latest] = known.sort((first, second) => second.size - first.size);
    const written = folder.commit()?.size ?? 0;
    const size = Math.max(latest?.size ?? 0, written, erasures.size);
    // Saved first, so that a crash just after the commit cannot leave a gate that knows of no loss.
    const beforeCommit = async (): Promise<void> => {
      await erasures.keep();
      if (latest && latest.size >= written) folder.keepAsProof(latest.note);
    };
    const records = await restore(backup, { database, keyring, known, withheld: erasures.withheld, beforeCommit });
    const isHalted = (await ledgerIn(database, keyring, commandClocks(data)))!.halts.some(
      ({ cause }) => cause === "rollback",
    );
    const behind = size > 0 ? Math.max(size - records, 0) : null;
    if (json)
      printJson({ records, time: header.time, behind, halted: isHalted, erased: erasures.withheld.trajectories.size });
    else print(`Restored ${records} ${records === 1 ? "record" : "records"}, as they stood at ${header.time}.`);
    if (!json) erasures.sayWhatWasLeftOut();
    if (behind) {
      const listed = size > written && size === erasures.size ? "the ledger that had those erasures" : undefined;
      const source = latest?.size === size ? latest.source : (listed ?? `what the gate last wrote from ${data}`);
      warn(`Warning: the backup is behind ${source}, which covers ${size} records. The last ${behind} are lost.`);
    }
    if (behind === null) warn("Warning: there was no checkpoint to compare it with, so later records may be lost.");
    if (behind !== 0) erasures.warnOfWhatIsUndone();
    if (isHalted)
      warn("The gate is halted until authorities ratify a recovery: use the dashboard, or holdfast recover.");
  } finally {
    await database.close();
  }
}

/** Its signature is not checked: a false one can only raise a false alarm. */
async function readCheckpoint(source: string, ledger: string): Promise<KnownCheckpoint & { note: string }> {
  const [{ parseCheckpoint, restoreNote }, { readTextFile }, { originOf }] = await Promise.all([
    import("../../core/crypto/checkpoint.ts"),
    import("../../importers/text.ts"),
    import("../../ledger/read/head.ts"),
  ]);
  const text = await readTextFile(source);
  try {
    const note = restoreNote(text.replace(/[ \t]+$/gm, ""));
    const checkpoint = parseCheckpoint(note);
    if (checkpoint.origin !== originOf({ ledger })) throw new Error("It is a checkpoint of another ledger.");
    return { ...checkpoint, source, note };
  } catch (error) {
    throw new HoldfastError("invalid", `${source}: ${messageOf(error)}`);
  }
}
