import type { RecordRow } from "./store.ts";
import { VERDICTS } from "../../core/records/decision.ts";
import { isJsonObject } from "../../core/records/json.ts";
import type { Payload } from "../../core/records/payload.ts";
import type { LedgerRecord, StepRecord } from "../../core/records/record.ts";
import { chainHash, sha256Hex } from "../../core/crypto/hash.ts";
import type { Vault } from "../content/vault.ts";
import type { Database } from "../database/database.ts";

// A page must still open when a row was altered, so these readers report damage where `Store` throws.

/** Undefined for a record of another kind. */
export function parseStep({ bytes }: RecordRow): StepRecord | "unreadable" | undefined {
  const record = parseObject(bytes);
  if (!record) return "unreadable";
  if (record.kind !== "step") return undefined;
  return isStep(record) ? record : "unreadable";
}

/** Has it the members that every page reads? */
export function isStep(record: object): record is StepRecord {
  const { effect, failed, verdict, id, agent } = record as Partial<StepRecord>;
  const isNamed = typeof id === "string" && typeof agent === "string";
  return isNamed && isJsonObject(effect) && Array.isArray(failed) && VERDICTS.some((known) => known === verdict);
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Leaves out those that are erased, unreadable or longer than `mostBytes`. */
export async function readPayloads<Kind extends Payload>(
  { vault }: { vault: Vault },
  indexes: readonly number[],
  mostBytes?: number,
): Promise<Map<number, Kind>> {
  return new Map(
    [...(await vault.read(indexes, mostBytes)).values()].flatMap(({ index, body = "" }) => {
      const payload = parseObject(body);
      return payload ? [[index, payload as unknown as Kind]] : [];
    }),
  );
}

/** The rows that can be read as records of this kind. */
export function parseKind<Kind extends LedgerRecord["kind"]>(
  kind: Kind,
  rows: RecordRow[],
): (LedgerRecord & { kind: Kind })[] {
  const records = rows.map(({ bytes }) => parseObject(bytes)).filter((record) => record?.kind === kind);
  return records as unknown as (LedgerRecord & { kind: Kind })[];
}

/** The root of a chain whose last record has these bytes, unless they name no `prev`. */
export function rootAfter(bytes: string): string | undefined {
  const prev = parseObject(bytes)?.prev;
  return typeof prev === "string" && /^[0-9a-f]{64}$/.test(prev) ? chainHash(prev, sha256Hex(bytes)) : undefined;
}

/** Records as they are stored, in the order asked for. One that cannot be read is left out. */
export async function recordsAt<Kind extends LedgerRecord>(
  ledger: { database: Database },
  indexes: number[],
): Promise<Kind[]> {
  if (indexes.length === 0) return [];
  const rows = await ledger.database.query<{ bytes: string }>(
    `SELECT (SELECT bytes FROM records WHERE "index" = wanted) AS bytes
     FROM unnest($1::bigint[]) WITH ORDINALITY AS list(wanted, place) ORDER BY place`,
    [indexes],
  );
  return rows.flatMap(({ bytes }) => (parseObject(bytes) as Kind | undefined) ?? []);
}
