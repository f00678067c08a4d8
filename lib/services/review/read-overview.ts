import { toHex } from "../../core/crypto/encoding.ts";
import { isStop, tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { groupedBy } from "../motions/share-fairly.ts";
import { rollups, totals } from "../../ledger/projections/queries/counters.ts";
import { openExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { ifCorrupt } from "../../ledger/read/store.ts";
import { countTrajectories } from "../../ledger/projections/queries/trajectories.ts";
import { readWaiting } from "../requests/read-waiting.ts";
import {
  type Axis,
  axisOf,
  type Bucket,
  bucketsOf,
  fittingRange,
  type Lifetime,
  type Range,
  sumOf,
} from "./bucket-counts.ts";
import { type QueueCounts, queueCounts } from "./read-queue.ts";
import { motionsInSight } from "../motions/motions-in-sight.ts";

export interface Attention extends QueueCounts {
  /** The ids of open motions other than exceptions, and of those among them that hold something suspended. */
  motions: string[];
  stops: string[];
  exceptions: number;
  /** Each listed agent with open exceptions, the one that has waited longest first. */
  waiting: { agent: string; count: number }[];
}

export interface Overview {
  attention: Attention;
  range: Range;
  axis: Axis;
  /** Under the names that `rollups` gives. */
  buckets: Bucket[];
  sums: Record<string, number>;
  /** Of those that started in the range: all, those with a flow finding, and those with none towards the user. */
  trajectories: { all: number; exposed: number; unseen: number };
  ledger: { size: number; steps: number; root: string; time: string; version: number };
  progress: Progress;
}

async function attentionOf(ledger: Ledger): Promise<Attention> {
  const { motions, policy } = ledger.head.governance;
  const open = await motionsInSight(
    ledger,
    [...motions.values()].filter((motion) => tallyOf(motion, policy, ledger.now).status === "open"),
  );
  // An altered row must not take the Overview down.
  const waiting = await readWaiting(ledger).catch(ifCorrupt(undefined));
  const covered = new Set(waiting?.covered.map(({ summary }) => summary.id));
  const exceptions = (await openExceptions(ledger)).filter(({ id }) => !covered.has(id));
  return {
    ...(await queueCounts(ledger)),
    motions: open.map(({ record }) => record.id),
    stops: open.filter(({ suspends, record }) => suspends && isStop(record.body)).map(({ record }) => record.id),
    exceptions: exceptions.length,
    waiting: [...groupedBy(exceptions, ({ owner }) => owner)].map(([agent, { length }]) => ({ agent, count: length })),
  };
}

function lifetimeInSight({ sight }: Ledger, { founded, now }: Lifetime): Lifetime {
  if (!sight?.period) return { founded, now };
  const end = Math.min(now, sight.period.to - 1);
  return { founded: Math.min(end, Math.max(founded, sight.period.from)), now: end };
}

export async function overview(ledger: Ledger, asked?: Range): Promise<Overview> {
  const progress = await caughtUp(ledger);
  const { now, head } = ledger;
  const steps = (await totals(ledger, ["kind:step"])).get("kind:step");
  const lifetime = { founded: Date.parse(head.governance.history[0]!.time), now };
  // The other ranges end today, and so would show a part of a period, or none of it.
  const range =
    asked ?? (ledger.sight?.period ? "all" : fittingRange(lifetime, steps ? Date.parse(steps.lastTime) : now));
  const axis = axisOf(range, range === "all" ? lifetimeInSight(ledger, lifetime) : lifetime);
  const { from } = axis;
  const [attention, periods, all, exposed, unseen] = await Promise.all([
    attentionOf(ledger),
    rollups(ledger, axis.period, { from }),
    countTrajectories(ledger, { from }),
    countTrajectories(ledger, { from, finding: "exposed" }),
    countTrajectories(ledger, { from, finding: "unseen" }),
  ]);
  const buckets = bucketsOf(axis, periods);
  return {
    ...{ attention, range, axis, buckets, sums: sumOf(buckets), trajectories: { all, exposed, unseen }, progress },
    ledger: {
      size: head.tree.size,
      steps: steps?.count ?? 0,
      root: toHex(head.tree.root()),
      time: new Date(head.time).toISOString(),
      version: head.governance.version,
    },
  };
}
