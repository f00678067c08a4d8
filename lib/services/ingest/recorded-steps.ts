import type { Judged } from "../../gate/judge.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";

/** Steps that are sent again, with the payloads that their answers need. */
export async function withRedactions(attempt: Attempt, records: StepRecord[]): Promise<Judged[]> {
  const redacted = records.filter(({ verdict }) => verdict === "redact").map(({ index }) => index);
  if (redacted.length > 0) await attempt.flush();
  const payloads = await attempt.store.payloads<StepPayload>(redacted);
  return records.map((record) => ({ record, payload: payloads.get(record.index) }));
}
