import { randomHex } from "../../core/crypto/hash.ts";
import { assertSoundOversight } from "../../core/transitions/oversight.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { defined } from "../../core/records/json.ts";
import type { OversightAct, OversightRecord } from "../../core/records/record.ts";
import { cutWords } from "../privacy/cut-words.ts";
import type { Mentions } from "../privacy/find-values.ts";

export interface Oversight {
  act: OversightAct;
  /** Whom the caller has authenticated. Absent for the operator at the command line. */
  person?: string;
  /** Their note, reason or comment. It is stored as a payload. */
  note?: string;
  /**
   * The note goes when the last of these trajectories is erased. About exactly one, it is stored as typed.
   * A disposition or a reveal is always about the trajectories of its steps.
   */
  about?: readonly string[];
  /** Whose values and subjects are cut out of a note that can outlive them. By default, those that it is about. */
  mentions?: Mentions;
  /** Files the record for look-up in `records.key`, such as `comment:m12`. */
  key?: string;
}

/** Puts a disposition, a reveal, a comment, an export or an invitation on the ledger. Act only once this has resolved. */
export async function recordOversight(
  ledger: Ledger,
  { act, person, note, about: given = [], mentions, key }: Oversight,
): Promise<OversightRecord> {
  const steps = act.kind === "disposition" ? act.steps : act.kind === "reveal" ? [act.step] : undefined;
  const about = note && steps ? await ledger.whole.store.chainsAt(steps) : given;
  const diesWithIt = about.length === 1 && !mentions;
  const words = !note || diesWithIt ? note : await cutWords(ledger, note, mentions ?? { trajectories: about });
  const payload = words ? { salt: randomHex(16), text: words } : undefined;
  const text = payload && saltedHash(payload.salt, payload.text);
  return ledger.transact((attempt) =>
    attempt.stage((stage) => {
      const record = defined({ ...stage.place("oversight"), ...act, person, text, clock: stage.commandClock });
      assertSoundOversight(stage.governance, record);
      stage.toOversight(record, { payload, about, key });
      return record;
    }),
  );
}
