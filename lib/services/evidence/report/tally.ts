import {
  type ExceptionLapse,
  motionLapse,
  type RootGrant,
  rootGrantAfter,
} from "../../../core/transitions/exception-lapse.ts";
import { motionAfter, type MotionEvent } from "../../../core/governance/apply.ts";
import type { Governance, Motion } from "../../../core/governance/state.ts";
import { VERDICTS } from "../../../core/records/decision.ts";
import {
  isTrajectoryChain,
  type LedgerRecord,
  type OversightRecord,
  type StepRecord,
} from "../../../core/records/record.ts";
import type { DispositionRecord } from "../csv/read-records.ts";
import type { ExportRecord } from "../overview.ts";
import type { InviteRecord } from "../../admin/invitations.ts";
import type { Report, Settlements, ViolationRow } from "./report.ts";
import type { Span } from "./rules-in-force.ts";

const INDEXES_SHOWN = 5;

type Cause = Pick<ViolationRow, "agent" | "verdict" | "failed" | "rules">;

/** A step that was not simply admitted. Only a realised one keeps its cause and time. */
interface Refused {
  realised?: { cause: Cause; time: string };
  disposition?: DispositionRecord;
}

export type ViolationGroup = Omit<ViolationRow, "settled"> & { disposition?: DispositionRecord };

/** Counts a period's records as the verifier passes over them. Of admitted steps it keeps only the root grants. */
export class Tally {
  governance: Governance | undefined;
  forks = 0;
  readonly verdicts = Object.fromEntries(
    VERDICTS.map((verdict) => [verdict, { enforced: 0, observed: 0 }]),
  ) as Report["verdicts"];
  readonly trajectories = new Set<string>();
  readonly exceptions = new Map<string, Motion>();
  readonly reveals: (OversightRecord & { kind: "reveal" })[] = [];
  readonly exports: ExportRecord[] = [];
  readonly invitations: InviteRecord[] = [];
  readonly #refused = new Map<number, Refused>();
  readonly #causes = new Map<string, Cause>();
  readonly #roots = new Map<string, RootGrant | undefined>();
  readonly #span: Span;
  #hasBegun = false;

  constructor(span: Span) {
    this.#span = span;
  }

  add(record: LedgerRecord, governance: Governance | undefined): void {
    if (record.time >= this.#span.from) this.begin();
    this.governance = governance;
    if (record.kind === "step") this.#roots.set(record.chain, rootGrantAfter(this.#roots.get(record.chain), record));
    // What was decided later about the period's steps and motions belongs in its report.
    if (record.kind === "disposition") return this.#settle(record);
    if (record.kind === "motion" || record.kind === "vote" || record.kind === "withdrawal") return this.#move(record);
    if (record.time < this.#span.from || record.time > this.#span.to) return;
    if (record.kind === "step") this.#count(record);
    else if (record.kind === "fork") this.forks++;
    else if (record.kind === "reveal") this.reveals.push(record);
    else if (record.kind === "export") this.exports.push(record);
    else if (record.kind === "invite") this.invitations.push(record);
  }

  /** Drops the exceptions that lapsed before the period. Call it after the last record too: none may be so late. */
  begin(): void {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    for (const [id, motion] of this.exceptions) {
      if (this.lapseOf(motion, Date.parse(this.#span.from))) this.exceptions.delete(id);
    }
  }

  lapseOf(motion: Motion, now: number): ExceptionLapse | undefined {
    const { governance } = this;
    return governance && motionLapse(motion, { governance, root: this.#roots.get(motion.record.chain), now });
  }

  settlements(): Report["settlements"] {
    const none = (): Settlements => ({ incident: 0, false_alarm: 0, correct_block: 0, unsettled: 0 });
    const counts = { realised: none(), prevented: none() };
    for (const { realised, disposition } of this.#refused.values()) {
      counts[realised ? "realised" : "prevented"][disposition?.disposition ?? "unsettled"]++;
    }
    return counts;
  }

  /** Incidents first, then what nobody has settled, and within those the largest. */
  violations(): ViolationGroup[] {
    const groups = new Map<string, ViolationGroup>();
    for (const [index, { realised, disposition }] of this.#refused) {
      if (!realised) continue;
      const { cause, time } = realised;
      const key = JSON.stringify([cause, disposition?.index]);
      const group = groups.get(key) ?? { ...cause, disposition, count: 0, first: time, last: time, indexes: [] };
      if (group.count++ < INDEXES_SHOWN) group.indexes.push(index);
      group.last = time;
      groups.set(key, group);
    }
    const rank = ({ disposition }: ViolationGroup): number =>
      !disposition ? 1 : disposition.disposition === "incident" ? 0 : 2;
    return [...groups.values()].sort((first, second) => rank(first) - rank(second) || second.count - first.count);
  }

  #count({ index, time, chain, agent, verdict, enforced, failed, rules = [] }: StepRecord): void {
    this.verdicts[verdict][enforced ? "enforced" : "observed"]++;
    this.trajectories.add(chain);
    if (verdict === "admit") return;
    if (enforced) return void this.#refused.set(index, {});
    const key = JSON.stringify([agent, verdict, failed, rules]);
    if (!this.#causes.has(key)) this.#causes.set(key, { agent, verdict, failed, rules });
    this.#refused.set(index, { realised: { cause: this.#causes.get(key)!, time } });
  }

  #settle(record: DispositionRecord): void {
    for (const index of record.steps) {
      const step = this.#refused.get(index);
      if (step) step.disposition = record;
    }
  }

  /** Exceptions live on their trajectories' chains. Every other motion is in `governance`. */
  #move(record: MotionEvent): void {
    if (!this.governance || !isTrajectoryChain(record.chain)) return;
    try {
      const motion = motionAfter(this.governance, this.exceptions, record);
      this.exceptions.set(motion.record.id, motion);
    } catch {
      // The record does not follow from those before it, and the verifier lists it as a failure.
    }
  }
}
