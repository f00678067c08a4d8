// Like all of this folder, these read projections: `await caughtUp(ledger)` first (lib/ledger/projections/projector.ts).
import type { Ledger } from "../../ledger.ts";
import { countTagged, findTagged, type Selection } from "../bitmap-index.ts";
import { inSight } from "../in-sight.ts";
import type { ReviewState } from "../review-changes.ts";
import type { Outcome } from "../step-tags.ts";
import { indexRangeOf, type TimeRange } from "../time-range.ts";
import type { Channel } from "../../../drift/channels.ts";
import type { Check, Verdict } from "../../../core/records/decision.ts";
import type { DriftMode } from "../../../core/records/policy.ts";
import type { StepRecord } from "../../../core/records/record.ts";
import type { ActionType } from "../../../core/records/step.ts";
import { tagsOf, nextAfter, type Page, PAGE_SIZE, type Paging } from "./paging.ts";
import { oversightInSight } from "./oversight.ts";
import { type Hits, hitsOfChain, type Screen, search } from "./search.ts";
import { recordsAt } from "../../read/parse.ts";

/** A step must meet every member that is given. `/steps` takes the same names in its URL. */
export interface StepFilter extends TimeRange {
  agent?: string;
  /** The listed agent whose credential vouched for it: its own steps, and those of its unlisted delegates. */
  caller?: string;
  verdict?: Verdict;
  enforced?: boolean;
  outcome?: Outcome;
  /** A rule of the policy that matched, was unmet or threw. */
  rule?: string;
  drift?: DriftMode;
  label?: string;
  channel?: Channel;
  failed?: Check;
  type?: ActionType;
  /** It failed `flow`: towards the user, or on any other channel. */
  exposure?: "answer" | "internal";
  /** Where it stands in the review queue. A disposition counts only while it is the step's latest. */
  review?: ReviewState;
  /** The key of a group in the review queue. */
  group?: string;
  /** The index of a disposition that names it. */
  settled?: number;
  trajectory?: string;
  /** A step's or trajectory's id, `#INDEX`, a record, leaf or action hash, a path or folder, a host, tool or rule. */
  q?: string;
  /** For a `q` that a person typed. */
  screen?: Screen;
}

async function selectionOf(
  ledger: Ledger,
  filter: StepFilter,
  before?: number,
): Promise<Selection & { floor: number }> {
  const { from, to, trajectory, settled, q, screen, ...fields } = filter;
  const range = await indexRangeOf(ledger, { from, to }, before);
  const hits: Hits[] = [];
  if (trajectory !== undefined) hits.push(await hitsOfChain(ledger, trajectory, range.to));
  if (q?.trim()) hits.push(await search(ledger, q, range.to, screen));
  if (settled !== undefined) {
    const [record] = await oversightInSight(ledger, await recordsAt(ledger, [settled]));
    hits.push({ indexes: record?.kind === "disposition" ? record.steps : [], floor: 0 });
  }
  const [first, ...others] = hits.map(({ indexes }) => new Set(indexes));
  const among = first && [...first].filter((index) => others.every((set) => set.has(index)));
  const start = Math.max(range.from, ...hits.map(({ floor }) => floor));
  const tags = tagsOf({ kind: "step", ...fields });
  return inSight(ledger, { tags, among, from: start, to: range.to, floor: start > range.from ? start : 0 });
}

/** The indexes of matching steps, newest first. It reads no record, so `limit` may be large. */
export async function findStepIndexes(
  ledger: Ledger,
  filter: StepFilter,
  { before, limit = PAGE_SIZE }: Paging = {},
): Promise<Page<number>> {
  const selection = await selectionOf(ledger, filter, before);
  const found = await findTagged(ledger.database, selection, limit);
  const next = nextAfter(found) ?? (selection.floor || undefined);
  return { rows: found.indexes, count: found.count, isCapped: selection.floor > 0, next };
}

/** The records of matching steps, newest first. */
export async function findSteps(ledger: Ledger, filter: StepFilter, paging?: Paging): Promise<Page<StepRecord>> {
  const page = await findStepIndexes(ledger, filter, paging);
  return { ...page, rows: await recordsAt<StepRecord>(ledger, page.rows) };
}

/** Exact, for any mix of filters. With `q` or `trajectory` it counts among the newest 20,000 hits. */
export async function countSteps(ledger: Ledger, filter: StepFilter): Promise<number> {
  return countTagged(ledger.database, await selectionOf(ledger, filter));
}
