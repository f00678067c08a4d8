import { exceptionFactsOf, type ExceptionFacts, exceptionLapse } from "../../core/transitions/exception-lapse.ts";
import { statusIn } from "../../core/transitions/exceptions.ts";
import { openMotion } from "../../core/governance/motions.ts";
import type { Governance } from "../../core/governance/state.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { MOST_OPEN_EXCEPTIONS, motionIdAt } from "../../core/records/motion.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import { ratificationOf } from "../../core/records/policy.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import type { Attempt } from "./attempt.ts";
import { RetryTransaction } from "./draft.ts";
import { Locks } from "./locks.ts";
import type { Stage } from "./stage.ts";
import { type RecordRow, type Store, unseal } from "../read/store.ts";
import type { LoadedTrajectory } from "../cache/loaded-trajectory.ts";

const PAGE = 2000;
const AT_ONCE = 25;

/** An exception that is not known to be closed. Only its trajectory can say that it is open. */
interface Candidate extends ExceptionFacts {
  expires: number;
}

/** `owning` is its trajectory, and is absent if that was altered. Such an exception counts as open until it expires. */
type LoadedCandidate = Candidate & { owning?: LoadedTrajectory };

const countsOf = new WeakMap<Store, ExceptionCounts>();

/**
 * Stages what depends on a listed agent's open exceptions. `write` gets their ids, or none where there are too few to
 * matter. In one process an agent's counts take turns, and a batch that another replica outran is decided again.
 */
export async function stageWithOpenExceptions<Result>(
  attempt: Attempt,
  owner: string,
  write: (stage: Stage, open: string[]) => Result,
): Promise<Result> {
  const counts = countsOf.get(attempt.store) ?? new ExceptionCounts();
  countsOf.set(attempt.store, counts);
  const release = await counts.owners.take(owner);
  try {
    await counts.catchUp(attempt);
    const { loaded, unread } = await counts.load(attempt, owner);
    return attempt.stage((stage) => {
      const open = loaded.filter((one) => isOpen(one, stage.governance, stage.time));
      // Some closed while they were being counted, so those that were left unread may matter after all.
      if (open.length < MOST_OPEN_EXCEPTIONS && open.length + unread >= MOST_OPEN_EXCEPTIONS)
        throw new RetryTransaction();
      return write(stage, open.map(idOf));
    });
  } finally {
    release();
  }
}

/** Follows the ledger's exceptions, but only when a step would open one. It reads records, and no projection. */
class ExceptionCounts {
  readonly owners = new Locks();
  readonly #reading = new Locks();
  readonly #byOwner = new Map<string, Map<string, Candidate>>();
  #next = 0;
  #allBefore = 0;

  async catchUp(attempt: Attempt): Promise<void> {
    const release = await this.#reading.take("");
    try {
      const { governance, time } = attempt.draft.head;
      await attempt.flush();
      if (attempt.draft.discardedWith) throw new RetryTransaction();
      const size = attempt.committedSize;
      const { allBefore } = governance.revocations;
      // All before it has lapsed, and after a rollback its indexes may have been given out twice.
      if (allBefore !== this.#allBefore) {
        this.#byOwner.clear();
        this.#next = this.#allBefore = allBefore;
      }
      while (this.#next < size) {
        const rows = await attempt.store.rows({
          kinds: ["motion", "vote"],
          from: this.#next,
          to: size,
          since: time - longestLifeIn(governance),
          limit: PAGE,
        });
        // A discarded draft may not know the policy that these were made on.
        if (attempt.draft.discardedWith) throw new RetryTransaction();
        this.#note(rows.flatMap(readable), attempt.governance);
        this.#next = rows.length === PAGE ? rows.at(-1)!.index + 1 : size;
      }
    } finally {
      release();
    }
  }

  #note(records: LedgerRecord[], governance: Governance): void {
    for (const record of records) {
      if (record.kind === "vote" && record.outcome !== "open") {
        for (const candidates of this.#byOwner.values()) candidates.delete(record.motion);
      }
      const facts = record.kind === "motion" && exceptionFactsOf(record);
      if (!facts) continue;
      const { expires } = openMotion(governance, record);
      const candidates = this.#byOwner.get(facts.owner) ?? new Map<string, Candidate>();
      this.#byOwner.set(facts.owner, candidates.set(record.id, { ...facts, expires }));
    }
  }

  /** Loads trajectories until enough exceptions are seen to be open, or too few are left. Usually that takes none. */
  async load(attempt: Attempt, owner: string): Promise<{ loaded: LoadedCandidate[]; unread: number }> {
    const candidates = this.#byOwner.get(owner) ?? new Map<string, Candidate>();
    if (candidates.size < MOST_OPEN_EXCEPTIONS) return { loaded: [], unread: candidates.size };
    const closed: Candidate[] = [];
    const loaded: LoadedCandidate[] = [];
    const { governance, time } = attempt.draft.head;
    const finished = await finishedAmong(attempt, [...candidates.values()]);
    const left: Candidate[] = [];
    for (const one of candidates.values()) {
      const hasLapsed =
        finished.has(one.trajectory) ||
        exceptionLapse(one, { governance, root: undefined, hasExpiry: false, now: time });
      (hasLapsed || time >= one.expires ? closed : left).push(one);
    }
    while (loaded.length < MOST_OPEN_EXCEPTIONS && loaded.length + left.length >= MOST_OPEN_EXCEPTIONS) {
      for (const one of await Promise.all(left.splice(0, AT_ONCE).map((next) => withTrajectory(attempt, next)))) {
        // The ledger's own time never goes back, where a clock may.
        if (!isOpen(one, attempt.governance, attempt.draft.head.time)) closed.push(one);
        else if (isOpen(one, attempt.governance, attempt.now)) loaded.push(one);
      }
    }
    // What closed them may only be staged.
    await attempt.flush();
    for (const one of closed) candidates.delete(idOf(one));
    return { loaded, unread: left.length };
  }
}

function idOf({ index }: Candidate): string {
  return motionIdAt(index);
}

function longestLifeIn({ history }: Governance): number {
  const lives = history.map(({ policy }) => durationToMilliseconds(ratificationOf(policy).expires));
  return lives.reduce((longest, life) => Math.max(longest, life));
}

/** One altered row must not stop every escalation. Verification is what reports it. */
function readable(row: RecordRow): LedgerRecord[] {
  try {
    return [unseal(row).record];
  } catch {
    return [];
  }
}

/** Most trajectories end with their `finish`, and one row is much quicker to read than all of a chain. */
async function finishedAmong({ store, committedSize }: Attempt, candidates: Candidate[]): Promise<Set<string>> {
  const rows = await store.lastOfChains([...new Set(candidates.map(({ trajectory }) => trajectory))], committedSize);
  const ends = rows
    .flatMap(readable)
    .filter((last) => last.kind === "step" && last.effect.type === "finish" && isAdmitted(last));
  return new Set(ends.map(({ chain }) => chain));
}

async function withTrajectory(attempt: Attempt, candidate: Candidate): Promise<LoadedCandidate> {
  try {
    return { ...candidate, owning: await attempt.peek(candidate.trajectory) };
  } catch (error) {
    if (isHoldfastError(error, "corrupt")) return candidate;
    throw error;
  }
}

function isOpen(one: LoadedCandidate, governance: Governance, now: number): boolean {
  if (one.owning?.isDirty) throw new RetryTransaction();
  const trajectory = one.owning?.trajectory;
  const motion = trajectory?.exceptions.get(idOf(one));
  return trajectory && motion ? statusIn({ governance, trajectory }, motion, now) === "open" : now < one.expires;
}
