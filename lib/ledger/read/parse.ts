import type { Ledger } from "../ledger.ts";
import type { RecordRow } from "./store.ts";
import { VERDICTS } from "../../core/records/decision.ts";
import { isJsonObject } from "../../core/records/json.ts";
import type { Payload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";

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
  { database }: Ledger,
  indexes: readonly number[],
  mostBytes: number = 2 ** 30,
): Promise<Map<number, Kind>> {
  if (indexes.length === 0) return new Map();
  const rows = await database.query<{ index: number; body: string }>(
    `SELECT "index", body FROM payloads WHERE "index" = ANY($1::bigint[]) AND octet_length(body) <= $2`,
    [indexes, mostBytes],
  );
  return new Map(
    rows.flatMap(({ index, body }) => {
      const payload = parseObject(body);
      return payload ? [[index, payload as unknown as Kind]] : [];
    }),
  );
}
