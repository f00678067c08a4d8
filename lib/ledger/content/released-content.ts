// Release 0.1.0 stored content in the clear. Its rows are encrypted here, for a database and for a backup alike.
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN } from "../../core/records/record.ts";
import { parseObject } from "../read/parse.ts";
import type { PlainContent } from "./encryptor.ts";
import { goneAmong, type Query } from "./statements.ts";

export interface ReleasedPayload {
  index: number;
  trajectory: string | null;
  body: string;
}

export interface ReleasedSpan {
  trajectory: string;
  id: string;
  body: string;
}

const RECORDS_SQL = `SELECT "index"::float8, kind, chain, CASE WHEN kind = 'disposition' THEN bytes END AS bytes
  FROM records WHERE "index" = ANY($1::bigint[])`;

/**
 * Files a page of payloads as they are filed today, without those whose trajectories are all erased. The records and
 * the earlier pages must be stored already.
 */
export async function fileReleased(
  query: Query,
  page: ReleasedPayload[],
  isErased: (trajectory: string) => boolean,
): Promise<PlainContent[]> {
  type Row = { index: number; kind: string; chain: string; bytes: string | null };
  const rows = await query<Row>(RECORDS_SQL, [page.map(({ index }) => index)]);
  const records = new Map(rows.map((row) => [row.index, row]));
  const contents: PlainContent[] = [];
  for (const { index, trajectory, body } of page) {
    const { kind = "step", chain = trajectory, bytes } = records.get(index) ?? {};
    if (kind === "step" && chain !== null) {
      if (!isErased(chain)) contents.push({ index, trajectory: chain, about: null, body });
      continue;
    }
    const sole = chain === GOVERNANCE_CHAIN || chain === OVERSIGHT_CHAIN ? trajectory : chain;
    // A note on the steps of several trajectories was filed under none.
    const about = sole !== null ? [sole] : bytes ? await trajectoriesSettledBy(query, bytes) : [];
    contents.push({ index, trajectory: null, about: about.length > 0 ? about : null, body });
  }
  const named = contents.flatMap(({ about }) => about ?? []);
  const gone = await goneAmong(query, named);
  for (const { trajectory } of contents) if (trajectory !== null) gone.delete(trajectory);
  return contents.filter(({ about }) => !about?.every((one) => gone.has(one) || isErased(one)));
}

async function trajectoriesSettledBy(query: Query, disposition: string): Promise<string[]> {
  const steps = parseObject(disposition)?.steps;
  if (!Array.isArray(steps)) return [];
  const sql = `SELECT DISTINCT chain FROM records WHERE "index" = ANY($1::bigint[]) ORDER BY chain`;
  return (await query<{ chain: string }>(sql, [steps.filter(Number.isSafeInteger)])).map(({ chain }) => chain);
}
