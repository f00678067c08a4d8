import { type Policy } from "../../core/records/policy.ts";
import { ruleText } from "../../drift/rule-text.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { findTagged } from "../../ledger/projections/bitmap-index.ts";
import { REVIEW_KINDS, type ReviewKind, type ReviewSubject } from "../../ledger/projections/review-subject.ts";
import { maskedGroups } from "./mask-groups.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import type { ForkRecord, StepRecord } from "../../core/records/record.ts";
import { totals } from "../../ledger/projections/queries/counters.ts";
import { exceptionsNamed, type ExceptionSummary } from "../../ledger/projections/queries/exceptions.ts";
import { nextAfter } from "../../ledger/projections/queries/paging.ts";
import { type StepRow, stepRowsOf } from "./view-steps.ts";
import { recordsAt } from "../../ledger/read/parse.ts";
import { groupNamed, openReviewGroups } from "../../ledger/projections/queries/oversight.ts";
import { inSight } from "../../ledger/projections/in-sight.ts";

export const ITEMS_SHOWN = 50;

export interface ReviewGroup extends ReviewSubject {
  id: string;
  open: number;
}

export interface QueueCounts {
  open: Record<ReviewKind, number>;
  /** Stale-state blocks whose agent went on to catch up. */
  recovered: number;
}

export interface Queue extends QueueCounts {
  /** By kind, then the largest first: at most 100 of each kind. */
  groups: ReviewGroup[];
  progress: Progress;
}

export async function queueCounts(ledger: Ledger): Promise<QueueCounts> {
  const found = await totals(ledger, ["review.recovered:block", ...REVIEW_KINDS.map((kind) => `review.open:${kind}`)]);
  const open = REVIEW_KINDS.map((kind) => [kind, found.get(`review.open:${kind}`)?.count ?? 0]);
  return { open: Object.fromEntries(open), recovered: found.get("review.recovered:block")?.count ?? 0 };
}

export async function reviewQueue(ledger: Ledger): Promise<Queue> {
  const progress = await caughtUp(ledger);
  // Among groups of one size the stored order is that of their keys, which must tell nothing.
  const stored = (await openReviewGroups(ledger)).sort(
    (a, b) => REVIEW_KINDS.indexOf(a.kind) - REVIEW_KINDS.indexOf(b.kind) || b.open - a.open || b.first - a.first,
  );
  const groups = await maskedGroups(ledger, stored);
  return { groups, ...(await queueCounts(ledger)), progress };
}

export type ForkRow = Pick<ForkRecord, "index" | "time" | "agent" | "from"> & { trajectory: string };

/** A group's open items as they stood at one moment. */
export interface GroupView extends ReviewGroup {
  /** Settling the group with this leaves out whatever arrives later. */
  before: number;
  /** The rule's words in the policy that judged the newest step. */
  ruleText?: string;
  /** The newest 50 of either. */
  steps: (StepRow & { motionStatus?: ExceptionSummary["status"] })[];
  forks: ForkRow[];
  hasMore: boolean;
}

export async function openItemsOf(
  ledger: Ledger,
  { group, before, limit }: { group: string; before: number; limit: number },
): Promise<{ indexes: number[]; count: number }> {
  const selection = await inSight(ledger, { tags: [`group:${group}`, "review:open"], from: 0, to: before });
  return findTagged(ledger.database, selection, limit);
}

export async function viewGroup(ledger: Ledger, id: string): Promise<GroupView> {
  const { size, behind } = await caughtUp(ledger);
  const group = await groupNamed(ledger, id);
  const isHidden = group && ledger.sight && (await totals(ledger, [`group:${group.id}`])).size === 0;
  if (!group || isHidden) throw new HoldfastError("not_found", "The review queue has no such group.");
  const subject = (await maskedGroups(ledger, [group]))[0]!;
  const before = size - behind;
  const found = await openItemsOf(ledger, { group: group.id, before, limit: ITEMS_SHOWN });
  const records = await recordsAt<StepRecord | ForkRecord>(ledger, found.indexes);
  const steps = records.filter((record) => record.kind === "step");
  const named = steps.flatMap(({ motion }) => motion ?? []);
  const motions = await exceptionsNamed(ledger, named);
  const { governance } = ledger.head;
  const judging = governance.history[(steps[0]?.version ?? 0) - 1]?.policy;
  return {
    ...subject,
    ...{ id, before, open: found.count, hasMore: nextAfter(found) !== undefined },
    ruleText: subject.ofTask ? undefined : textOfRule(judging, subject.rule),
    steps: (await stepRowsOf(ledger, steps)).map((step) => ({
      ...step,
      motionStatus: motions.get(step.motion ?? "")?.status,
    })),
    forks: records
      .filter((record) => record.kind === "fork")
      .map(({ index, time, agent, from, chain }) => ({ index, time, agent, from, trajectory: chain })),
  };
}

function textOfRule(policy: Policy | undefined, id: string = ""): string | undefined {
  const rule = own(policy?.rules, id);
  return rule && ruleText(rule);
}
