import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { type ImpactAnswer, impactOfDraft } from "../motions/preview-impact.ts";
import { listRepairs } from "./list-repairs.ts";

/** The preview that its motion would get. The patch is the server's own, so anyone who may view may ask. */
export async function impactOfRepair(ledger: Ledger, id: string): Promise<ImpactAnswer> {
  const repair = (await listRepairs(ledger)).repairs.find((one) => one.id === id);
  if (!repair) throw new HoldfastError("not_found", "This repair is no longer suggested.");
  const cited = repair.evidence.map(({ trajectory }) => trajectory);
  return impactOfDraft(ledger, { kind: "amendment", patch: repair.patch }, cited);
}
