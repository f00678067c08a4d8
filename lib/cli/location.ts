import { existsSync, realpathSync } from "node:fs";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import type { DatabaseLocation } from "../ledger/database/open.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { shellWord } from "./output.ts";

export function locationOf({ data }: { data: string }): DatabaseLocation {
  return { dataDir: data, databaseUrl: process.env.DATABASE_URL || undefined };
}

/** One ledger serves many projects, so whoever is in another folder must not be told to found a second. */
async function pointToRunningGates(data: string): Promise<HoldfastError | undefined> {
  const folders = (await import("./connect/running-gates.ts")).runningGates().map((gate) => gate.data);
  if (folders.length === 0) return undefined;
  const advice =
    existsSync(data) && folders.includes(realpathSync(data))
      ? "Finish founding it in a browser, with the link that holdfast serve printed."
      : `For the gate that is running, add ${folders.map((folder) => `--data ${shellWord(folder)}`).join(" or ")}`;
  return new HoldfastError("not_found", `There is no ledger in ${data}. ${advice}`);
}

/** Opens the ledger of `--data` for one command, whether or not a server runs on it. */
export async function withLedger<Result>(
  options: { data: string },
  use: (ledger: Ledger) => Promise<Result>,
): Promise<Result> {
  const [{ openLedger }, { commandClocks }] = await Promise.all([
    import("../ledger/open.ts"),
    import("../ledger/integrity/gate-clock.ts"),
  ]);
  const ledger = await openLedger(locationOf(options), commandClocks(options.data)).catch(async (error: unknown) => {
    throw (isHoldfastError(error, "not_found") && (await pointToRunningGates(options.data))) || error;
  });
  try {
    return await use(ledger);
  } finally {
    await ledger.close();
  }
}

/** For a command that does the gate's work, such as judging steps or counting votes, and so must do it as the gate does. */
export function withUpgradedLedger<Result>(
  options: { data: string },
  use: (ledger: Ledger) => Promise<Result>,
): Promise<Result> {
  return withLedger(options, async (ledger) => {
    await (await import("../ledger/write/upgrade.ts")).upgradeLedger(ledger);
    return use(ledger);
  });
}
