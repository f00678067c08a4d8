import type { Governance } from "../../core/governance/state.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { LookupAct, OversightRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { unseal } from "../../ledger/read/store.ts";
import { LOOKUP_KEY } from "../../ledger/tables/subjects.ts";
import { authenticText } from "../motions/read-words.ts";
import { nameAt } from "../people/names.ts";
import { maskedWords } from "../privacy/mask-words.ts";

const PAGE = 20;

export interface LookupRow {
  index: number;
  time: string;
  by: string;
  kind: OversightRecord["kind"];
  /** The pseudonym, if they found one. */
  subject?: string;
  reason?: string;
}

export function lookupRow(governance: Governance, record: OversightRecord): LookupRow {
  const { index, time, clock, person, kind } = record;
  const { agent, subject } = (record.kind === "export" ? record.selection : record) as Partial<LookupAct>;
  const by = person ? nameAt(governance, person, index) : agent ? `Agent ${agent}` : "Command line";
  return { index, time: clock ?? time, by, kind, subject };
}

/** Look-ups and exports, the newest first. They belong to no team, so somebody who is limited gets only their own. */
export async function listLookups(
  ledger: Ledger,
  { viewer, before }: { viewer: string; before?: number },
): Promise<{ rows: LookupRow[]; next?: number }> {
  const { whole, sight } = ledger;
  const to = before ?? (await ledger.currentHead()).tree.size;
  const stored = await whole.store.rows({
    key: LOOKUP_KEY,
    to,
    newestFirst: true,
    limit: sight ? 50 * PAGE : PAGE + 1,
  });
  const all = stored.map((row) => unseal(row).record as OversightRecord);
  const records = all.filter(({ person }) => !sight || person === viewer).slice(0, PAGE);
  const payloads = await readPayloads<TextPayload<string>>(
    whole,
    records.map(({ index }) => index),
  );
  const rows: LookupRow[] = [];
  for (const record of records) {
    const { index } = record;
    const text = authenticText(record, payloads.get(index));
    const reason = text && (await maskedWords(whole, text, { index, trajectories: [] }));
    rows.push({ ...lookupRow(whole.head.governance, record), reason });
  }
  return { rows, next: !sight && all.length > PAGE ? records.at(-1)!.index : undefined };
}
