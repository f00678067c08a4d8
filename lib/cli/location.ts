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
  const { openLedger } = await import("../ledger/open.ts");
  const ledger = await openLedger(locationOf(options));
  try {
    return await use(ledger);
  } finally {
    await ledger.close();
  }
}
