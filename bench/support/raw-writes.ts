import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import type { Ledger } from "../../lib/ledger/ledger.ts";
import { foundLedger } from "../../lib/ledger/open.ts";
import type { Database } from "../../lib/ledger/database/database.ts";
import type { Fresh } from "./gate-process.ts";
import { POLICY } from "./traffic.ts";

type Write = (database: Database) => Promise<unknown>;

export interface RawWrites {
  next: () => Promise<unknown>;
  close: () => Promise<void>;
}

/** Notes each statement with which the product writes for `traffic`, to send them again raw to an empty database. */
export async function rawWrites(
  fresh: Fresh,
  traffic: (ledger: Ledger, written: () => number) => Promise<unknown>,
): Promise<RawWrites> {
  const location = await fresh();
  const source = await openDatabase(location);
  const writes: Write[] = [];
  const { commit, query } = source;
  source.commit = (sql, params): Promise<void> => {
    writes.push((database) => database.commit(sql, params));
    return commit(sql, params);
  };
  source.query = <Row>(sql: string, params?: unknown[]): Promise<Row[]> => {
    if (sql.includes("INSERT INTO")) writes.push((database) => database.query(sql, params));
    return query(sql, params);
  };
  const ledger = await foundLedger(source, new Keyring(location.dataDir), { policy: POLICY });
  await traffic(ledger, () => writes.length).finally(() => ledger.close());

  const target = await openDatabase(await fresh());
  writes.reverse();
  const next = (): Promise<unknown> => writes.pop()!(target);
  // The founding record.
  await next();
  return { next, close: () => target.close() };
}
