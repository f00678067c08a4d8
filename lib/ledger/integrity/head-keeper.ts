import { seal } from "../../core/transitions/seal.ts";
import type { Governance } from "../../core/governance/state.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import type { Head } from "../read/head.ts";
import type { KnownHead } from "./known-head.ts";

/** Decides when a head is written to the data folder, and writes each at most once. */
export class HeadKeeper {
  readonly #known: KnownHead;
  readonly #sign: (head: Head) => string;
  #noted?: Head;
  #saved?: Head;

  constructor(known: KnownHead, sign: (head: Head) => string) {
    this.#known = known;
    this.#sign = sign;
  }

  /** Notes the head. It is also saved for good if `isDurable`, or if governance has moved since that was last done. */
  keep(head: Head, { isDurable }: { isDurable: boolean }): void {
    const mustSave = isDurable ? head !== this.#saved : head.governance.root !== this.#saved?.governance.root;
    if ((!mustSave && head === this.#noted) || endsInHalt(head.governance)) return;
    try {
      if (mustSave) this.#known.save(head, this.#sign(head));
      this.#known.noteCommit(head);
    } catch (error) {
      if (isHoldfastError(error)) throw error;
      const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      throw new HoldfastError(
        "unavailable",
        `latest.checkpoint cannot be saved in the data folder (${cause}), so nothing is acknowledged. What was just sent may have been recorded.`,
      );
    }
    this.#noted = head;
    if (mustSave) this.#saved = head;
  }
}

/** Until somebody acts on a halted ledger the folder keeps its proof, so that the right database can still be put back. */
function endsInHalt({ halts, root }: Governance): boolean {
  const halt = halts.at(-1);
  return halt !== undefined && seal(halt).root === root;
}
