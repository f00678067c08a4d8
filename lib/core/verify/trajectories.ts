import { repeatOnTrajectory } from "../transitions/repeat.ts";
import type { Sealed } from "../transitions/seal.ts";
import { opensException } from "../transitions/steps.ts";
import { applyToTrajectory, emptyTrajectory, type Trajectory } from "../transitions/trajectory.ts";
import type { MemoryEntry } from "../checks/state.ts";
import { requestOf } from "../governance/exception-tally.ts";
import { assertGivenBy } from "../governance/standing.ts";
import type { Motion } from "../governance/state.ts";
import type { LedgerRecord, StandingRecord, StepRecord } from "../records/record.ts";
import type { Findings } from "./findings.ts";
import type { GovernanceCheck } from "./governance.ts";
import { judgeAgain } from "./judge-again.ts";
import { ChainEnd } from "./links.ts";
import { OpenExceptions, type Work } from "./open-exceptions.ts";

interface OpenChain {
  end: ChainEnd;
  /** Undefined once its state is unknown. */
  trajectory: Trajectory | undefined;
  /** A step that is never committed alone: an event before its batch's signature, or an escalation before its motion. */
  awaiting: StepRecord | undefined;
  work: Work;
}

/**
 * Repeats every decision. It holds the open trajectories, the ids of the others, an entry for each memory key, and a
 * note of each exception.
 */
export class TrajectoryCheck {
  readonly #open = new Map<string, OpenChain>();
  readonly #closed = new Set<string>();
  readonly #memory = new Map<string, MemoryEntry>();
  readonly #exceptions = new OpenExceptions();
  readonly #isWhole: boolean;
  readonly #governance: GovernanceCheck;
  readonly #findings: Findings;
  /** The exception that the latest of their records was about. It outlives its trajectory's fold. */
  #lastChanged: Motion | undefined;

  constructor(governance: GovernanceCheck, findings: Findings, { isWhole }: { isWhole: boolean }) {
    this.#isWhole = isWhole;
    this.#governance = governance;
    this.#findings = findings;
  }

  add(sealed: Sealed): ChainEnd {
    const { record } = sealed;
    const chain = this.#open.get(record.chain) ?? this.#begin(record);
    if (!chain.end.extend(sealed, this.#findings)) chain.trajectory = undefined;
    const { trajectory, awaiting } = chain;
    const governance = this.#governance.inForce;
    chain.awaiting = undefined;
    if (!trajectory || !governance) {
      this.#findings.counts.skipped++;
      return chain.end;
    }
    if (awaiting && !continues(awaiting, record)) this.#reportAwaiting(awaiting);

    const step = record.kind === "step" ? record : undefined;
    const key = step?.terms?.key;
    const entry = key !== undefined && step?.effect.type === "memory.read" ? this.#memory.get(key) : undefined;
    if (step && (!this.#governance.isCurrentFor(step) || this.#mayHaveLostEntry(step, entry))) {
      this.#findings.counts.skipped++;
    } else {
      const openExceptions =
        step &&
        ((owner: string): string[] =>
          this.#exceptions.before(step, { owner, governance, isWhole: this.#isWhole, isIntact: this.#isIntact() }));
      const repeat = (): LedgerRecord => repeatOnTrajectory({ governance, trajectory, entry, openExceptions }, record);
      chain.end.isBlamed = !judgeAgain(record, this.#findings, repeat);
    }
    try {
      // The gate went on from what it recorded, so later records are judged from that too.
      applyToTrajectory(trajectory, sealed, governance);
    } catch {
      chain.trajectory = undefined;
      if (!chain.end.isBlamed) this.#findings.fail("shape", `Record ${record.index} cannot be folded.`, record.index);
      return chain.end;
    }
    chain.work.root = trajectory.task?.grant;
    if (record.kind === "expiry") chain.work.hasExpiry = true;
    if (record.kind === "motion" || record.kind === "vote" || record.kind === "withdrawal") {
      const id = record.kind === "motion" ? record.id : record.motion;
      this.#exceptions.note((this.#lastChanged = trajectory.exceptions.get(id)!), chain.work);
    }
    const written = key !== undefined && step?.effect.type === "memory.write" && trajectory.memory.get(key);
    if (written && written.index === record.index) this.#memory.set(key, written);
    if (step && (step.event ? step.event.signature === undefined : step.motion && opensException(step))) {
      chain.awaiting = step;
    }
    return chain.end;
  }

  /** Would the bundle have shown this trajectory's records so far? */
  holds(id: string): boolean {
    return this.#isWhole || this.#open.has(id) || this.#closed.has(id);
  }

  /** An approval for a project must be what its exception gave, wherever the bundle should hold that exception. */
  checkSourceOf(record: StandingRecord): void {
    const governance = this.#governance.inForce;
    const { trajectory } = requestOf(record.motion);
    if (!governance || !this.holds(trajectory) || !this.#isIntact()) return;
    judgeAgain(record, this.#findings, () => {
      assertGivenBy(governance, this.#lastChanged, record);
      return record;
    });
  }

  /** Forgets a trajectory that is said to have no more records. If it has, they fail. */
  close(id: string): void {
    const chain = this.#open.get(id);
    if (!chain) return;
    if (chain.awaiting && this.#findings.damagedAt <= chain.end.line) this.#reportAwaiting(chain.awaiting);
    this.#open.delete(id);
    this.#closed.add(id);
  }

  closeAll(): void {
    for (const id of this.#open.keys()) this.close(id);
  }

  #begin({ chain: id, index }: LedgerRecord): OpenChain {
    const chain: OpenChain = {
      end: new ChainEnd(),
      trajectory: emptyTrajectory(id),
      awaiting: undefined,
      work: { hasExpiry: false },
    };
    this.#open.set(id, chain);
    if (!this.#closed.has(id)) this.#findings.counts.trajectories++;
    else {
      // Or a mark would let a second trajectory of this name start with a clean slate.
      if (this.#findings.damagedAt === 0) {
        this.#findings.fail("chain", `Record ${index} comes after the one marked as the last of chain ${id}.`, index);
      }
      chain.end.isBlamed = true;
      chain.trajectory = undefined;
    }
    return chain;
  }

  #isIntact(): boolean {
    return this.#findings.damagedAt === 0 && this.#findings.counts.skipped === 0;
  }

  /** After a record was lost or skipped, a read may rightly name an entry that was never seen here. */
  #mayHaveLostEntry({ terms }: StepRecord, entry: MemoryEntry | undefined): boolean {
    const { damagedAt, counts, total } = this.#findings;
    return total > 0 && (damagedAt > 0 || counts.skipped > 0) && terms?.entry?.index !== entry?.index;
  }

  #reportAwaiting({ index, agent, event, motion }: StepRecord): void {
    if (event) this.#findings.fail("event", `No signature of ${agent} covers the event in record ${index}.`, index);
    else this.#findings.fail("motion", `Record ${index} escalates, but motion ${motion} does not follow it.`, index);
  }
}

function continues(step: StepRecord, next: LedgerRecord): boolean {
  if (!step.event) return next.kind === "motion" && next.id === step.motion;
  return next.kind === "step" && next.event !== undefined && next.agent === step.agent && next.caller === step.caller;
}
