import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../records/errors.ts";
import type { Asked } from "../../verify/bundle.ts";

/** Refuses a trajectory that is not there, before an export of it is recorded. */
export async function assertExportable({ database }: Ledger, asked: Asked | undefined): Promise<void> {
  if (!asked || !("trajectory" in asked)) return;
  const [found] = await database.query("SELECT 1 FROM records WHERE chain = $1 LIMIT 1", [asked.trajectory]);
  if (!found) throw new HoldfastError("not_found", `There is no trajectory ${asked.trajectory}.`);
}
