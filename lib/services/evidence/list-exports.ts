import { OVERSIGHT_CHAIN, type OversightRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { parseKind } from "../../ledger/read/parse.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { seesTime } from "../../ledger/sight/sight.ts";
import { maskedNote } from "../motions/read-words.ts";
import { type Credited, creditOf } from "../people/names.ts";

const EXPORTS_SHOWN = 20;

export type ExportRecord = OversightRecord & { kind: "export" };
/** `reason` is masked. */
export type ExportRow = ExportRecord & Credited & { reason?: string };

export interface PastExports {
  /** Newest first. */
  rows: ExportRow[];
  /** The `before` of the next page, if there is one. */
  next?: number;
}

function trajectoryOf({ selection: { trajectory } }: ExportRecord): string | undefined {
  return typeof trajectory === "string" ? trajectory : undefined;
}

/** A limited person sees their own, and those made in their period that took in something of their teams'. */
export async function exportsInSight(ledger: Ledger, records: ExportRecord[]): Promise<ExportRecord[]> {
  const { sight } = ledger;
  if (!sight) return records;
  const seen = await chainsInSight(
    ledger,
    records.flatMap((record) => trajectoryOf(record) ?? []),
  );
  const isOfTheirs = (record: ExportRecord): boolean => {
    const { from: _from, to: _to, before: _before, teams, ...narrower } = record.selection;
    if (trajectoryOf(record) !== undefined) return seen.has(trajectoryOf(record)!);
    if (!sight.teams) return true;
    const sharesTeam = !Array.isArray(teams) || sight.teams.some((team) => teams.includes(team));
    return sharesTeam && Object.keys(narrower).length === 0;
  };
  return records.filter((record) => record.person === sight.person || (seesTime(sight, record) && isOfTheirs(record)));
}

export async function exportRow(ledger: Ledger, record: ExportRecord): Promise<ExportRow> {
  const { sight, head, store } = ledger;
  const trajectory = trajectoryOf(record);
  // The reason for an export of every team's work may speak of any of them.
  const mayRead = !sight?.agents || trajectory !== undefined || record.person === sight.person;
  const row = { ...record, ...creditOf(head.governance, record) };
  if (record.text === undefined || !mayRead) return row;
  const first = trajectory === undefined ? [] : await store.rows({ chain: trajectory, limit: 1 });
  const steps = first.map(({ index }) => index);
  return { ...row, reason: await maskedNote(ledger, record, steps) };
}

export async function pastExports(ledger: Ledger, before: number = Number.MAX_SAFE_INTEGER): Promise<PastExports> {
  const found: ExportRecord[] = [];
  const limit = ledger.sight ? 200 : EXPORTS_SHOWN + 1;
  for (let to: number | undefined = before; to !== undefined && found.length <= EXPORTS_SHOWN;) {
    const page = await ledger.store.rows({ chain: OVERSIGHT_CHAIN, kinds: ["export"], to, newestFirst: true, limit });
    found.push(...(await exportsInSight(ledger, parseKind("export", page))));
    to = page[limit - 1]?.index;
  }
  const rows: ExportRow[] = [];
  for (const record of found.slice(0, EXPORTS_SHOWN)) rows.push(await exportRow(ledger, record));
  return { rows, next: found.length > rows.length ? rows.at(-1)!.index : undefined };
}
