import { ZERO_HASH } from "../crypto/hash.ts";
import type { Sealed } from "../transitions/seal.ts";
import type { Findings } from "./findings.ts";

/** The end of a chain, as far as it has been read. */
export class ChainEnd {
  root = ZERO_HASH;
  index = -1;
  line = 0;
  /** Its last record already has a failure, which explains a broken link after it. */
  isBlamed = false;
  /** False once a link broke. The state that later records were judged in is then unknown. */
  isUnbroken = true;

  /** Moves on to a record, and says whether the chain still holds from its start. */
  extend({ record, root }: Sealed, findings: Findings): boolean {
    if (record.prev !== this.root) {
      this.isUnbroken = false;
      if (!this.isBlamed && findings.damagedAt <= this.line) this.#report(record.chain, record.index, findings);
    }
    this.root = root;
    this.index = record.index;
    this.line = findings.line;
    this.isBlamed = false;
    return this.isUnbroken;
  }

  #report(chain: string, index: number, findings: Findings): void {
    if (this.index < 0) {
      return findings.fail("chain", `Record ${index} continues chain ${chain}, whose start is not there.`, index);
    }
    const causes = "one of them was altered, or a record between them was removed";
    findings.fail("chain", `Chain ${chain} breaks between records ${this.index} and ${index}: ${causes}.`, this.index);
  }
}
