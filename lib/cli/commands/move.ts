import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { locationOf } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  program
    .command("move")
    .description("move an embedded ledger, with its accounts, to the PostgreSQL at DATABASE_URL")
    .addOption(dataOption())
    .option("--json", "print the number of records as JSON")
    .action(move);
}

async function move(options: { data: string; json?: boolean }): Promise<void> {
  const { dataDir, databaseUrl } = locationOf(options);
  if (!databaseUrl) throw new HoldfastError("invalid", "Set DATABASE_URL to the empty database to move to.");
  if (!existsSync(join(dataDir, "database"))) {
    throw new HoldfastError("not_found", `There is no embedded ledger in ${dataDir}.`);
  }
  const [{ openDatabase }, { Keyring }, { moveLedger }] = await Promise.all([
    import("../../ledger/database/open.ts"),
    import("../../ledger/keys/keyring.ts"),
    import("../../ledger/backup/move.ts"),
  ]);
  const to = await openDatabase({ dataDir, databaseUrl });
  try {
    const from = await openDatabase({ dataDir });
    // A password may change between two runs, and must not be stored.
    const destination = databaseUrl.replace(/\/\/.*@/, "//").replace(/([?&]password=)[^&]*/, "$1");
    const records = await moveLedger({ from, to, keyring: new Keyring(dataDir), destination }).finally(from.close);
    if (options.json) return printJson({ records });
    print(`Moved ${records} ${records === 1 ? "record" : "records"}. The embedded database takes no more.`);
    print(`Start each server with DATABASE_URL set, and with a copy of gate*.key from ${dataDir} in its folder.`);
    print(`Once they run, delete ${join(dataDir, "database")}: later erasures will not reach it.`);
  } finally {
    await to.close();
  }
}
