import { ruleText, triggerWords } from "../../../drift/rule-text.ts";
import {
  type ExceptionLapse,
  motionLapse,
  type RootGrant,
  rootGrantAfter,
} from "../../../core/transitions/exception-lapse.ts";
import { NO_APPROVALS, withApproval, withRetraction } from "../../../core/governance/standing-index.ts";
import { approvalFrom } from "../../../core/governance/standing.ts";
import { motionAfter, type MotionEvent } from "../../../core/governance/apply.ts";
import type { Governance, Motion, PolicyVersion } from "../../../core/governance/state.ts";
import { VERDICTS } from "../../../core/records/decision.ts";
import {
  isTrajectoryChain,
  type LedgerRecord,
  type OversightRecord,
  type StepRecord,
} from "../../../core/records/record.ts";
import type { DispositionRecord } from "../../../ledger/projections/queries/oversight.ts";
import type { ExportRecord } from "../list-exports.ts";
import { callerOf, sees, seesAgent, seesTime, type Sight } from "../../../ledger/sight/sight.ts";
import type { InviteRecord } from "../../admin/record-invitation.ts";
import { nameAndIdOf } from "../../people/names.ts";
import type { Report, RuleRow, Settlements, VersionRow, ViolationRow } from "./report.ts";
import { canonicalJson } from "../../../core/crypto/canonical.ts";
import { own } from "../../../core/records/json.ts";
import type { Rule } from "../../../core/records/policy.ts";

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
  signedSteps = 0;
  readonly verdicts = Object.fromEntries(
    VERDICTS.map((verdict) => [verdict, { enforced: 0, observed: 0 }]),
  ) as Report["verdicts"];
  readonly trajectories = new Set<string>();
  readonly exceptions = new Map<string, Motion>();
  /** Of all chains. */
  standing = NO_APPROVALS;
  readonly reveals: (OversightRecord & { kind: "reveal" })[] = [];
  readonly exports: ExportRecord[] = [];
  readonly invitations: InviteRecord[] = [];
  readonly lookups: OversightRecord[] = [];
  readonly confirmations: (OversightRecord & { kind: "date" })[] = [];
  /** How many trajectories retention erased, by day. */
  readonly expiries = new Map<string, number>();
  /** For somebody with teams: the trajectories in which their agents acted. */
  readonly #ofTheirTeams = new Set<string>();
  readonly #refused = new Map<number, Refused>();
  readonly #causes = new Map<string, Cause>();
  readonly #roots = new Map<string, RootGrant | undefined>();
  readonly #expired = new Set<string>();
  readonly #span: Span;
  readonly #sight: Sight | undefined;
  #hasBegun = false;

  constructor(span: Span, sight: Sight | undefined) {
    this.#span = span;
    this.#sight = sight;
  }

  add(record: LedgerRecord, governance: Governance | undefined): void {
    if (record.time >= this.#span.from) this.begin();
    this.governance = governance;
    if (record.kind === "step") this.#roots.set(record.chain, rootGrantAfter(this.#roots.get(record.chain), record));
    if (record.kind === "step" && this.#sight?.agents && seesAgent(this.#sight, callerOf(record)))
      this.#ofTheirTeams.add(record.chain);
    if (record.kind === "expiry") this.#expired.add(record.chain);
    // What was decided later about the period's steps and motions belongs in its report.
    if (record.kind === "standing" && record.approvals.length > 0)
      this.standing = withApproval(this.standing, approvalFrom(record));
    if (record.kind === "retraction") this.standing = withRetraction(this.standing, record);
    if (record.kind === "disposition") return seesTime(this.#sight, record) ? this.#settle(record) : undefined;
    if (record.kind === "motion" || record.kind === "vote" || record.kind === "withdrawal") return this.#move(record);
    if (record.time < this.#span.from || record.time > this.#span.to) return;
    if ((record.kind === "step" || record.kind === "fork") && !sees(this.#sight, record)) return;
    if (record.kind === "step") this.#count(record);
    else if (record.kind === "fork") this.forks++;
    else if (record.kind === "reveal") this.reveals.push(record);
    else if (record.kind === "export") this.exports.push(record);
    else if (record.kind === "invite") this.invitations.push(record);
    else if (record.kind === "date") this.confirmations.push(record);
    else if (record.kind === "lookup" && (!this.#sight?.agents || record.person === this.#sight.person))
      this.lookups.push(record);
    else if (record.kind === "expiry" && (!this.#sight?.agents || this.#ofTheirTeams.has(record.chain))) {
      const day = record.time.slice(0, 10);
      this.expiries.set(day, (this.expiries.get(day) ?? 0) + 1);
    }
  }

  /** Drops the exceptions that lapsed before the period. Call it after the last record too, in case all came earlier. */
  begin(): void {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    for (const [id, motion] of this.exceptions) {
      if (this.standing.byId.has(id)) continue;
      if (this.lapseOf(motion, Date.parse(this.#span.from))) this.exceptions.delete(id);
    }
  }

  lapseOf(motion: Motion, now: number): ExceptionLapse | undefined {
    const { governance } = this;
    const { chain } = motion.record;
    const state = { root: this.#roots.get(chain), hasExpiry: this.#expired.has(chain), now };
    return governance && motionLapse(motion, { governance, ...state });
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

  #count({ index, time, chain, agent, verdict, enforced, failed, rules = [], event, signed }: StepRecord): void {
    if (event || signed) this.signedSteps++;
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

/** ISO times, both included. */
export interface Span {
  from: string;
  to: string;
}

export function versionRow(
  history: readonly PolicyVersion[],
  { version, time, motion, ratifiedBy }: PolicyVersion,
): VersionRow {
  const before = history[version - 2]?.policy ?? {};
  return { version, time, motion, ratifiedBy: ratifiedBy.map((id) => nameAndIdOf(before, id)) };
}

/** The versions that were in force at some moment of the span. */
export function versionsIn(history: readonly PolicyVersion[], { from, to }: Span): PolicyVersion[] {
  return history.filter(({ time }, at) => time <= to && (history[at + 1]?.time ?? to) >= from);
}

function isSame(first: Rule | undefined, second: Rule | undefined): boolean {
  return first === second || canonicalJson(first ?? null) === canonicalJson(second ?? null);
}

/** Each wording of each rule that was in force at some moment of the span, with the version that brought it in. */
export function rulesIn(history: readonly PolicyVersion[], span: Span): RuleRow[] {
  const ruleAt = (at: number, id: string): Rule | undefined => own(history[at]?.policy.rules, id);
  const rows = history.flatMap((version, at) =>
    Object.entries(version.policy.rules ?? {}).flatMap(([id, rule]): RuleRow[] => {
      if (version.time > span.to || isSame(rule, ruleAt(at - 1, id))) return [];
      const replaced = history.find((_, later) => later > at && !isSame(rule, ruleAt(later, id)))?.time;
      const lapsed = rule.until && new Date(rule.until).toISOString();
      const [end] = [replaced, lapsed].filter((time) => time !== undefined).sort();
      if (end !== undefined && (end < span.from || end < version.time)) return [];
      const kind = rule.permit === undefined ? (rule.kind ?? "mandatory") : "permit";
      const ended = end !== undefined && end <= span.to ? end : undefined;
      return [{ ...versionRow(history, version), id, text: ruleText(rule), logic: logicOf(rule), kind, ended }];
    }),
  );
  return rows.sort((first, second) => first.id.localeCompare(second.id, "en") || first.version - second.version);
}

function logicOf({ forbid, permit, when, needs, agents, projects }: Rule): string {
  const parts = Object.entries({
    forbid,
    permit,
    when,
    needs,
    agents: agents?.join(", "),
    projects: projects?.join(", "),
  });
  return parts.flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${triggerWords(value)}`)).join("\n");
}
