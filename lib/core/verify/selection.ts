import type { Checkpoint } from "../crypto/checkpoint.ts";
import { verifySignature } from "../crypto/signature.ts";
import { GOVERNANCE_CHAIN, type Place } from "../records/record.ts";
import { type ChainHead, type Selection, selectionMessage } from "./bundle.ts";
import type { Findings } from "./findings.ts";
import type { ChainEnd } from "./links.ts";

/** Does a partial bundle hold what the gate said that it holds: these chains, each to its end? */
export class SelectionCheck {
  readonly #selection: Selection;
  readonly #findings: Findings;
  readonly #unreached: Map<string, ChainHead>;
  readonly #strangers = new Set<string>();
  #lastInPeriod: number | undefined;
  /** Reported at the end, since a recovery may yet show that these records lie before the period. */
  #leftOut: number[] = [];

  constructor(selection: Selection, findings: Findings) {
    this.#selection = selection;
    this.#findings = findings;
    const { asked, heads } = selection;
    this.#unreached = new Map(heads.map((head) => [head.chain, head]));
    for (const chain of [GOVERNANCE_CHAIN, ...("trajectory" in asked ? [asked.trajectory] : [])]) {
      if (!this.#unreached.has(chain)) findings.fail("selection", `The selection lacks chain ${chain}.`);
    }
  }

  /** Says whether the record is its chain's last. */
  add({ chain, index, time }: Place, end: ChainEnd): boolean {
    this.#checkPeriod(index, time);
    const head = this.#unreached.get(chain);
    if (!head && !this.#strangers.has(chain)) {
      this.#strangers.add(chain);
      this.#findings.fail("selection", `Record ${index} lies outside the chains that the gate selected.`, index);
    }
    if (head?.index !== index) return false;
    this.#unreached.delete(chain);
    if (head.root !== end.root && end.isUnbroken && !end.isBlamed) {
      this.#findings.fail("selection", `Record ${index} is not the head that the gate signed for ${chain}.`, index);
    }
    return true;
  }

  /** From then on it holds only governance. */
  hasEndedBy(time: string): boolean {
    const { before } = this.#selection.asked;
    return before !== undefined && time >= before;
  }

  /** The records so far were made no later than this time, whatever a wrong clock wrote in them. */
  setTimeBack(time: string): void {
    const { asked } = this.#selection;
    this.#lastInPeriod = undefined;
    if (!("trajectory" in asked) && time < (asked.from ?? time)) this.#leftOut = [];
  }

  finish(checkpoint: Checkpoint | undefined, gateKeys: string[]): void {
    for (const index of this.#leftOut) {
      this.#findings.fail("selection", `Record ${index} lies in the period, and was left out.`, index);
    }
    if (this.#findings.has("cut")) return;
    for (const { chain, index } of this.#unreached.values()) {
      this.#findings.fail("selection", `Chain ${chain} should end with record ${index}, which is not there.`, index);
    }
    if (!checkpoint) return;
    const { signature } = this.#selection;
    const message = selectionMessage(checkpoint, this.#selection);
    if (gateKeys.some((publicKey) => verifySignature({ publicKey, message, signature }))) return;
    this.#findings.fail("selection", "The gate's key in force did not sign this selection and these heads.");
  }

  /** A period is an unbroken run of records. Even the gate cannot leave one out of its midst. */
  #checkPeriod(index: number, time: string): void {
    const { asked } = this.#selection;
    if ("trajectory" in asked || asked.teams || time < (asked.from ?? time) || time > (asked.to ?? time)) return;
    const expected = (this.#lastInPeriod ?? index - 1) + 1;
    if (index > expected && this.#findings.damagedAt === 0) this.#leftOut.push(expected);
    this.#lastInPeriod = index;
  }
}
