import { haltedBy } from "../../ledger/integrity/halts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { ledgerHealth } from "../../ledger/integrity/ledger-health.ts";
import { type Answer, json } from "./route.ts";

/** Would a step be judged and recorded just now? If not, it throws what the step would get. */
export async function healthOf(ledger: Ledger | undefined): Promise<Answer> {
  if (!ledger) return json({ ok: true, founded: false });
  const [halt] = await ledger.currentHalts();
  if (halt) throw haltedBy(halt);
  await ledger.assertCanRecord();
  const altered = ledgerHealth().faults.map(({ index }) => index);
  return json({ ok: true, founded: true, altered: altered.length > 0 ? altered : undefined });
}

/** Can it show pages? A proxy routes by this, since people must reach a halted gate to resume it. */
export async function livenessOf(ledger: Ledger | undefined): Promise<Answer> {
  await ledger?.lastSoundHead();
  return json({ ok: true, founded: ledger !== undefined });
}
