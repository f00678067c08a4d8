import { holdsOn } from "../../core/governance/retention.ts";
import { holdKey } from "../../core/governance/holds.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { deleteSpansOf, strayTraces } from "../../ledger/tables/spans.ts";

/** A span waits for its parent as long as `max`, and must then have its chance to be judged. */
const GRACE_MS = 60_000;
/** The database's timestamps do not reach as far back as a duration can. */
const LONGEST_AGE_MS = 100 * 365 * 86_400_000;

/** Spans that never became steps have no expiry, and must not outlast `retention.max` either. */
export async function dropStraySpans(ledger: Ledger): Promise<void> {
  const max = ledger.head.governance.policy.retention?.max;
  if (max === undefined) return;
  const strays = await strayTraces(ledger.database, Math.min(durationToMilliseconds(max) + GRACE_MS, LONGEST_AGE_MS));
  if (strays.length === 0) return;
  const { governance } = await ledger.currentHead();
  const free = strays.flatMap(({ trajectory: id, caller: agent }) =>
    holdsOn(governance, { id, keys: agent === null ? [] : [holdKey({ agent })] }).length === 0 ? [id] : [],
  );
  await deleteSpansOf(ledger.database, free);
}
