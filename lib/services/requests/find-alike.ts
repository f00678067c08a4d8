import { groundsOf } from "../../core/governance/answerers.ts";
import { requestOf } from "../../core/governance/exception-tally.ts";
import type { MotionRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { listExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { secretsOfEach } from "../privacy/load-secrets.ts";
import { requestMasks } from "../privacy/mask-request.ts";
import { describeRows, type RequestRow } from "./describe-rows.ts";

const MOST_LOOKED_AT = 500;
const MOST_SHOWN = 5;

export interface Alike {
  count: number;
  approved: number;
  refused: number;
  /** The newest of them. */
  rows: RequestRow[];
  /** The agent has earlier requests than those that were looked at. */
  isPartial: boolean;
}

/** Its phrase or, where it has none, the findings that it was asked for. Semantics 1 recorded neither. */
function kindOf(record: MotionRecord): string {
  const request = requestOf(record);
  if (!request.grounds) return request.action;
  return JSON.stringify(request.similar ?? groundsOf(request).map(({ code, rule }) => [code, rule]));
}

/** The same listed agent's earlier requests of this kind. */
export async function findAlike(ledger: Ledger, record: MotionRecord): Promise<Alike> {
  await caughtUp(ledger);
  const earlier = await listExceptions(ledger, {
    owner: requestOf(record).listed,
    before: record.index,
    limit: MOST_LOOKED_AT,
  });
  const records = await ledger.store.records(earlier.map(({ index }) => index));
  const secrets = await secretsOfEach(ledger, [...new Set([record.chain, ...earlier.map((one) => one.trajectory)])]);
  // Phrases are compared as they are shown, or a request that names a guess would find the one that masks it.
  const shownKind = (one: MotionRecord): string =>
    kindOf({ ...one, body: requestMasks(secrets.get(one.chain)!, { id: one.id, body: requestOf(one) }).body });
  const kind = shownKind(record);
  const alike = earlier.filter(({ index }) => shownKind(records.get(index)!.record as MotionRecord) === kind);
  return {
    count: alike.length,
    approved: alike.filter(({ status }) => status === "ratified").length,
    refused: alike.filter(({ status }) => status === "rejected").length,
    rows: await describeRows(ledger, alike.slice(0, MOST_SHOWN)),
    isPartial: earlier.length === MOST_LOOKED_AT,
  };
}
