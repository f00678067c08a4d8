import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { OversightRecord } from "../../core/records/record.ts";
import { assertSoundOversight } from "../../core/transitions/oversight.ts";
import { hasJumped, readTrustedTime } from "../../ledger/integrity/trusted-time.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { DATE_KEY } from "../../ledger/read/erasures.ts";

/** Whatever the time zone, today's date is this close to the middle of that day in UTC. */
const SAME_DAY_MS = 26 * 3_600_000;

/** The clock went from `since` to about `now` in one stride. */
export interface ClockJump {
  since: string;
  now: string;
}

/** The jump that keeps retention waiting, if the policy has terms and there is one. */
export async function readClockJump(ledger: Ledger): Promise<ClockJump | undefined> {
  const { min, max } = ledger.head.governance.policy.retention ?? {};
  if (min === undefined && max === undefined) return undefined;
  const [trusted, { now }] = [await readTrustedTime(ledger), ledger];
  return hasJumped(trusted, now)
    ? { since: new Date(trusted).toISOString(), now: new Date(now).toISOString() }
    : undefined;
}

/** An authority says what day it is, as `2030-01-31`. That counts only if the gate's clock agrees. */
export function confirmDate(ledger: Ledger, { person, date }: { person: string; date: string }): Promise<ClockJump> {
  return ledger.transact(async (attempt) => {
    await attempt.flush();
    const trusted = await readTrustedTime(ledger);
    return attempt.stage((stage) => {
      const since = new Date(trusted).toISOString();
      const act = { kind: "date", since, person, clock: stage.commandClock } as const;
      const record: OversightRecord = defined({ ...stage.place("oversight"), ...act });
      assertSoundOversight(stage.governance, record);
      if (!hasJumped(trusted, stage.time)) {
        throw new HoldfastError("conflict", "The gate has seen no jump of its clock, so there is nothing to confirm.");
      }
      if (!(Math.abs(Date.parse(`${date}T12:00:00Z`) - stage.time) <= SAME_DAY_MS)) {
        throw new HoldfastError(
          "conflict",
          `The gate's clock says ${record.time}, not ${date}. If the clock is wrong, set it right. Nothing was confirmed.`,
        );
      }
      stage.toOversight(record, { key: DATE_KEY });
      return { since, now: record.time };
    });
  });
}
