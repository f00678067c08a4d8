import { chainHash, sha256Hex } from "../../../core/crypto/hash.ts";
import type { Fault } from "../../../ledger/integrity/damage.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { parseObject } from "../../privacy/read-stored.ts";

const HASH = /^[0-9a-f]{64}$/;

/** A record that was rewritten together with its leaf is given away by the `prev` of the next one in its chain. */
export async function locateRewrite(
  { database }: Ledger,
  from: number,
  to: number,
): Promise<(Fault & { chain: string }) | undefined> {
  const rows = await database.query<{ index: number; chain: string; bytes: string; next: string | null }>(
    `SELECT "index", chain, bytes, (SELECT bytes FROM records WHERE chain = stored.chain AND "index" > stored."index"
                             ORDER BY chain, "index" LIMIT 1) AS next
     FROM records AS stored WHERE "index" >= $1 AND "index" < $2 ORDER BY "index"`,
    [from, to],
  );
  const unlinked = rows.find(({ bytes, next }) => {
    const prev = String(parseObject(bytes)?.prev);
    return next !== null && (!HASH.test(prev) || chainHash(prev, sha256Hex(bytes)) !== parseObject(next)?.prev);
  });
  return (
    unlinked && {
      index: unlinked.index,
      chain: unlinked.chain,
      problem: "is not the record that its chain goes on from",
    }
  );
}
