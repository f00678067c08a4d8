import type { DatabaseLocation } from "../ledger/database/open.ts";
import type { Ledger } from "../ledger/ledger.ts";

export function locationOf({ data }: { data: string }): DatabaseLocation {
  return { dataDir: data, databaseUrl: process.env.DATABASE_URL || undefined };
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
  const ledger = await openLedger(locationOf(options), commandClocks(options.data));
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
