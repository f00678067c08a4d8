import { randomHex } from "../../core/crypto/hash.ts";
import { assertSoundOversight } from "../../core/transitions/oversight.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { defined } from "../../core/records/json.ts";
import type { OversightAct, OversightRecord } from "../../core/records/record.ts";

export interface Oversight {
  act: OversightAct;
  /** Whom the caller has authenticated. Absent for the operator at the command line. */
  person?: string;
  /** Their note, reason or comment. It is stored as a payload. */
  note?: string;
  /** The trajectory whose erasure takes the note with it. */
  about?: string;
  /** Files the record for look-up in `records.key`, such as `comment:m12`. */
  key?: string;
}

/** Puts a disposition, a reveal, a comment, an export or an invitation on the ledger. Act only once this has resolved. */
export function recordOversight(
  ledger: Ledger,
  { act, person, note, about, key }: Oversight,
): Promise<OversightRecord> {
  const payload = note ? { salt: randomHex(16), text: note } : undefined;
  const text = payload && saltedHash(payload.salt, payload.text);
  return ledger.transact(async (attempt) => {
    await attempt.readErasures(payload && about !== undefined ? [about] : []);
    return attempt.stage((stage) => {
      const record = defined({ ...stage.place("oversight"), ...act, person, text, clock: stage.commandClock });
      assertSoundOversight(stage.governance, record);
      stage.toOversight(record, { payload, about, key });
      return record;
    });
  });
}
