import {
  exceptionFactsOf,
  type ExceptionFacts,
  exceptionLapse,
  type RootGrant,
} from "../transitions/exception-lapse.ts";
import type { Governance, Motion } from "../governance/state.ts";
import { indexOfMotion } from "../records/motion.ts";
import type { StepRecord } from "../records/record.ts";

/** Outlives its trajectory's fold, which a verifier forgets early. */
export interface Work {
  root?: RootGrant;
  hasExpiry: boolean;
}

interface Undecided {
  facts: ExceptionFacts;
  expires: number;
  work: Work;
}

/** Follows each listed agent's exceptions across trajectories, so that the cap on open ones can be checked. */
export class OpenExceptions {
  readonly #byOwner = new Map<string, Map<string, Undecided>>();
  readonly #seen = new Set<string>();

  /** Call with an exception as each of its records leaves it. */
  note({ record, closed, expires }: Motion, work: Work): void {
    const facts = exceptionFactsOf(record);
    if (!facts) return;
    const theirs = this.#byOwner.get(facts.owner) ?? new Map<string, Undecided>();
    this.#byOwner.set(facts.owner, theirs);
    this.#seen.add(record.id);
    if (closed) theirs.delete(record.id);
    else theirs.set(record.id, { facts, expires, work });
  }

  /**
   * The open exceptions to judge a step by: those that it names, less any that were not open. One that was never seen
   * is taken as stated, unless the bundle is whole and no record so far was lost.
   */
  before(
    step: StepRecord,
    asked: { owner: string; governance: Governance; isWhole: boolean; isIntact: boolean },
  ): string[] {
    const { owner, governance, isWhole, isIntact } = asked;
    const now = Date.parse(step.time);
    const theirs = this.#byOwner.get(owner) ?? new Map<string, Undecided>();
    for (const [id, { facts, expires, work }] of theirs) {
      if (now >= expires || exceptionLapse(facts, { governance, root: work.root, hasExpiry: work.hasExpiry, now }))
        theirs.delete(id);
    }
    // A lost record may have closed any of them.
    if (!step.waiting) return isIntact ? [...theirs.keys()] : [];
    const mayBeOpen = (id: string): boolean =>
      !(isWhole && isIntact) && !this.#seen.has(id) && (indexOfMotion(id) ?? Infinity) < step.index;
    return [...new Set(step.waiting)].filter((id) => theirs.has(id) || mayBeOpen(id));
  }
}
