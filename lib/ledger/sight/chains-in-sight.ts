// Read from the records themselves: evidence and alerts do not wait for the projections, or rely on them.
import type { Ledger } from "../ledger.ts";
import { rangeInSight } from "../projections/in-sight.ts";
import { seesAgent } from "./sight.ts";

/** A canonical step or fork begins with these members. A row that does not is nobody's. */
const CALLER = `^[{](?:"action":"[0-9a-f]*",)?(?:"agent":"[^"]*","caller"|"agent"):"([^"]*)","chain"`;

/** The listed agents that acted in each of these chains, in a range of indexes. A chain with none is absent. */
export async function callersOf(
  { database }: Ledger,
  chains: readonly string[],
  { from, to }: { from: number; to: number },
): Promise<Map<string, string[]>> {
  const rows = await database.query<{ chain: string; callers: string[] }>(
    `SELECT wanted.chain, found.callers FROM unnest($1::text[]) AS wanted(chain),
     LATERAL (SELECT json_agg(DISTINCT coalesce(substring(bytes FROM $4::text), '')) AS callers FROM records
              WHERE chain = wanted.chain AND "index" >= $2 AND "index" < $3 AND kind IN ('step', 'fork')) AS found
     WHERE found.callers IS NOT NULL`,
    [chains, from, to, CALLER],
  );
  return new Map(rows.map(({ chain, callers }) => [chain, callers]));
}

/** Those of these trajectories that have a step in sight. */
export async function chainsInSight(ledger: Ledger, chains: readonly string[]): Promise<Set<string>> {
  const { sight } = ledger;
  if (!sight || chains.length === 0) return new Set(chains);
  const callers = await callersOf(ledger, [...new Set(chains)], await rangeInSight(ledger));
  return new Set(chains.filter((chain) => callers.get(chain)?.some((agent) => seesAgent(sight, agent))));
}
