import { toHex } from "../../core/crypto/encoding.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { OVERSIGHT_CHAIN, type OversightRecord } from "../../core/records/record.ts";
import { parseKind } from "../../ledger/read/parse.ts";
import { type WitnessStatus, witnessStatuses } from "../../ledger/tables/witnesses.ts";
import { verifierKeyOf } from "../../ledger/open.ts";
import { type Credited, creditOf } from "../people/names.ts";

const EXPORTS_SHOWN = 20;

export type ExportRecord = OversightRecord & { kind: "export" } & Credited;

export interface EvidenceOverview {
  checkpoint: { note: string; size: number; root: string; time: string };
  verifierKey: string;
  founding: { digest: string; time: string };
  now: string;
  /** Without their addresses, which may hold a credential. */
  witnesses: (Omit<WitnessStatus, "url"> & { isRetired: boolean })[];
}

export interface PastExports {
  /** Newest first. */
  rows: ExportRecord[];
  /** The `before` of the next page, if there is one. */
  next?: number;
}

export async function evidenceOverview(ledger: Ledger): Promise<EvidenceOverview> {
  // Read first, so that no witness is ahead of the checkpoint shown.
  const witnesses = await witnessStatuses(ledger);
  const head = await ledger.currentHead();
  const { tree, governance } = head;
  const time = new Date(head.time).toISOString();
  return {
    checkpoint: { note: ledger.checkpointOf(head), size: tree.size, root: toHex(tree.root()), time },
    verifierKey: verifierKeyOf(governance),
    founding: { digest: governance.ledger, time: governance.history[0]!.time },
    now: new Date(ledger.now).toISOString(),
    witnesses: witnesses.map(({ url, ...status }) => ({ ...status, isRetired: url === undefined })),
  };
}

export async function pastExports(ledger: Ledger, before: number = Number.MAX_SAFE_INTEGER): Promise<PastExports> {
  const query = { chain: OVERSIGHT_CHAIN, kinds: ["export"], to: before, newestFirst: true } as const;
  const found = await ledger.store.rows({ ...query, limit: EXPORTS_SHOWN + 1 });
  const page = found.slice(0, EXPORTS_SHOWN);
  const rows = parseKind("export", page).map((record) => ({ ...record, ...creditOf(ledger.head.governance, record) }));
  return { rows, next: found.length > page.length ? page.at(-1)!.index : undefined };
}
