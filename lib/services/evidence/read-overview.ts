import { toHex } from "../../core/crypto/encoding.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type WitnessStatus, witnessStatuses } from "../../ledger/tables/witnesses.ts";
import { verifierKeyOf } from "../../ledger/open.ts";

export interface EvidenceOverview {
  checkpoint: { note: string; size: number; root: string; time: string };
  verifierKey: string;
  founding: { digest: string; time: string };
  now: string;
  /** Without their addresses, which may hold a credential. */
  witnesses: (Omit<WitnessStatus, "url"> & { isRetired: boolean })[];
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
