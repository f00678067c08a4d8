import type { Sealed } from "../transitions/seal.ts";
import { GOVERNANCE_CHAIN } from "../records/record.ts";
import type { Findings } from "./findings.ts";
import type { ChainEnd } from "./links.ts";

const MOST_NAMED = 12;

/**
 * No link follows a chain's last record, so only the tree shows an edit to one, and the tree cannot say where. This
 * says where. The `root` beside such a record is not signed, so it only ever explains a failure and excuses none.
 */
export class LastRecords {
  /** The latest record of each open chain, unless something vouches for it. */
  readonly #open = new Map<string, number>();
  /** The same, of the closed chains. */
  readonly #closed: number[] = [];
  readonly #changed: { chain: string; index: number }[] = [];

  add({ record, root }: Sealed, { stated, end }: { stated: unknown; end: ChainEnd }): void {
    const { chain, index } = record;
    if (typeof stated !== "string") return void this.#open.set(chain, index);
    this.#open.delete(chain);
    if (stated !== root && end.isUnbroken && !end.isBlamed) this.#changed.push({ chain, index });
  }

  /** A step names the governance chain's root, as a link would. */
  vouchForGovernance(): void {
    this.#open.delete(GOVERNANCE_CHAIN);
  }

  close(chain: string): void {
    const index = this.#open.get(chain);
    if (index !== undefined) this.#closed.push(index);
    this.#open.delete(chain);
  }

  /** For records that were not shown to be the signed ones. */
  reportChanged(findings: Findings): void {
    for (const { chain, index } of this.#changed) {
      const cause = "it does not have the hash that was exported beside it";
      findings.fail("chain", `Record ${index}, the last of chain ${chain}, was altered: ${cause}.`, index);
    }
  }

  /** Where an edit can be if every link holds. The first `proved` records are known to be the signed ones. */
  suspects(proved: number): { sentence: string; index?: number } {
    const indexes = [...this.#closed, ...this.#open.values()].filter((index) => index >= proved).sort((a, b) => a - b);
    const [first] = indexes;
    if (first === undefined) {
      return { sentence: "Every link holds, so hashes were rewritten too, and the bundle cannot show where." };
    }
    const opening = "Every link holds, so look at";
    if (indexes.length === 1) return { sentence: `${opening} record ${first}, which no link follows.`, index: first };
    const which =
      indexes.length <= MOST_NAMED
        ? `records ${indexes.join(", ")}`
        : `${indexes.length} records, from ${first} to ${indexes.at(-1)}`;
    return { sentence: `${opening} the chains' last records: ${which}. This bundle cannot show which; export again.` };
  }
}
