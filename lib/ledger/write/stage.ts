import { seal } from "../../core/transitions/seal.ts";
import { applyToTrajectory } from "../../core/transitions/trajectory.ts";
import { applyToGovernance, type GovernanceEvent } from "../../core/governance/apply.ts";
import { erasedBy } from "../../core/governance/erasure.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Payload } from "../../core/records/payload.ts";
import {
  type ExpiryRecord,
  GOVERNANCE_CHAIN,
  type LedgerRecord,
  OVERSIGHT_CHAIN,
  type OversightRecord,
  type Place,
  RECORD_VERSION,
} from "../../core/records/record.ts";
import { timeAt } from "../../core/records/time.ts";
import type { Entry } from "./batch.ts";
import { emptyContent } from "../../gate/content.ts";
import { expiryKey } from "../read/erasures.ts";
import type { Head } from "../read/head.ts";
import type { LoadedTrajectory } from "../cache/loaded-trajectory.ts";

/** In milliseconds since 1970. */
export interface Clocks {
  clock: () => number;
  /** Only a command has one: the latest time that a gate is known to have seen. It dates the command's records. */
  gateClock?: () => number;
}

/** Records that commit together or not at all. It lives within one turn of the event loop. */
export class Stage {
  readonly entries: Entry[] = [];
  /** The trajectories that it has changed, which become dirty if it is abandoned. */
  readonly touched = new Set<LoadedTrajectory>();
  /** What its records are dated. */
  readonly time: number;
  /** By this process's own clock. Only in a command is it later than `time`. */
  readonly now: number;
  governance: Governance;
  oversightRoot: string;
  readonly #from: number;
  readonly #timeText: string;
  readonly #expired: ReadonlySet<string>;

  constructor(head: Head, { clock, gateClock }: Clocks, expired: ReadonlySet<string>) {
    this.#expired = expired;
    // A clock that steps back does not take the ledger's time with it.
    this.time = Math.max((gateClock ?? clock)(), head.time);
    this.now = gateClock ? Math.max(clock(), this.time) : this.time;
    this.governance = head.governance;
    this.oversightRoot = head.oversightRoot;
    this.#from = head.tree.size;
    this.#timeText = timeAt(this.time);
  }

  /** For a motion or an oversight record. */
  get commandClock(): string | undefined {
    return this.now > this.time && this.governance.semantics.halts ? new Date(this.now).toISOString() : undefined;
  }

  /** For a trajectory that is not loaded. Call `Attempt.readErasures` with it first. */
  isErased(id: string): boolean {
    return this.#expired.has(id) || this.governance.revocations.erased.has(id);
  }

  /** Where the next record of a chain will stand. */
  place(chain: LoadedTrajectory | "governance" | "oversight"): Place {
    const [name, prev] =
      chain === "governance"
        ? [GOVERNANCE_CHAIN, this.governance.root]
        : chain === "oversight"
          ? [OVERSIGHT_CHAIN, this.oversightRoot]
          : [chain.trajectory.id, chain.trajectory.root];
    return { v: RECORD_VERSION, index: this.#from + this.entries.length, time: this.#timeText, chain: name, prev };
  }

  toTrajectory(
    loaded: LoadedTrajectory,
    record: LedgerRecord,
    beside: Pick<Entry, "payload" | "key" | "subject" | "erases"> = {},
  ): void {
    const sealed = seal(record);
    this.touched.add(loaded);
    applyToTrajectory(loaded.trajectory, sealed, this.governance);
    loaded.lastIndex = record.index;
    this.entries.push({
      sealed,
      payload: beside.payload,
      key: beside.key,
      subject: beside.subject,
      erases: beside.erases,
      about: [record.chain],
    });
  }

  /** Its content goes in the same commit. */
  expire(loaded: LoadedTrajectory, record: ExpiryRecord): void {
    this.toTrajectory(loaded, record, { key: expiryKey(record.chain), erases: [record.chain] });
    loaded.content = emptyContent();
  }

  toGovernance(record: GovernanceEvent, payload?: Payload, about?: Entry["about"]): void {
    const sealed = seal(record);
    this.governance = applyToGovernance(this.governance, record, sealed.root);
    const isRatifying = record.kind === "vote" && record.outcome === "ratified";
    const body = isRatifying ? this.governance.motions.get(record.motion)?.record.body : undefined;
    const released = body?.kind === "release" ? this.governance.holds.byId.get(body.hold)?.record : undefined;
    const byMotion = isRatifying && body?.kind === "erasure" ? erasedBy(body, record) : undefined;
    this.entries.push({
      sealed,
      payload,
      about,
      erases: record.kind === "halt" ? record.lost?.erased : byMotion,
      unlinks: released && "subject" in released.target ? released.index : undefined,
    });
  }

  /** Destroys texts, by the indexes of their records, together with the erasure that was staged last. */
  destroy(texts: readonly number[]): void {
    const erasure = this.entries.findLast(({ erases }) => erases?.length);
    if (erasure) erasure.destroys = texts;
  }

  toOversight(record: OversightRecord, beside: Pick<Entry, "payload" | "key" | "about"> = {}): void {
    const sealed = seal(record);
    this.oversightRoot = sealed.root;
    this.entries.push({ sealed, ...beside });
  }
}
