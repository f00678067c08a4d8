import { isErased } from "../../core/checks/lapse.ts";
import { erasedBy } from "../../core/governance/erasure.ts";
import { holdKey, holdsUnder } from "../../core/governance/holds.ts";
import { holdsOn, keptOf, reaches } from "../../core/governance/retention.ts";
import type { Governance } from "../../core/governance/state.ts";
import { defined } from "../../core/records/json.ts";
import type { Retention } from "../../core/records/policy.ts";
import type { ExpiryRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { findRecords } from "../../ledger/projections/queries/oversight.ts";
import { trajectoriesInSight } from "../../ledger/projections/queries/trajectories.ts";
import { foldChain } from "../../ledger/read/fold-chain.ts";
import { holdsInSight } from "../motions/motions-in-sight.ts";
import { nameAt } from "../people/names.ts";
import { type ClockJump, readClockJump } from "./confirm-date.ts";
import { oldestKept } from "./count-due.ts";
import { type HoldView, viewHolds } from "./view-holds.ts";

const LISTED = 10;
const MOST_LOOKED_AT = 5000;
const MOST_HOLDS = 500;

/** `motion` is absent where retention did it, under the term `max`. */
export interface ErasedTrajectory {
  trajectory: string;
  time: string;
  motion?: string;
  max?: string;
}

export interface RetentionView {
  terms: Retention;
  version: number;
  jump?: ClockJump;
  confirmed?: { name: string; time: string };
  /** The next trajectories that `max` will erase, the earliest first. */
  due: { trajectory: string; time: string }[];
  /** The latest first. */
  erased: ErasedTrajectory[];
  /** How many trajectories were erased in all. A viewer who sees only a part gets none. */
  totals?: { byRetention: number; byMotion: number };
  /** Those that stand, the latest first, and then the latest that were released. */
  holds: HoldView[];
  /** How many more stand than are listed. */
  moreHolds: number;
}

function isoOf(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

async function seenAmong<Row extends { trajectory: string }>(ledger: Ledger, rows: Row[]): Promise<Row[]> {
  if (!ledger.sight) return rows;
  const seen = await trajectoriesInSight(
    ledger,
    rows.map(({ trajectory }) => trajectory),
  );
  return rows.filter(({ trajectory }) => seen.has(trajectory));
}

async function dueNext(ledger: Ledger, governance: Governance): Promise<RetentionView["due"]> {
  const due: RetentionView["due"] = [];
  if (!governance.policy.retention?.max) return due;
  for await (const page of oldestKept(ledger, MOST_LOOKED_AT)) {
    const free = page.filter((kept) => holdsOn(governance, kept).length === 0);
    const rows = free.map((kept) => ({ trajectory: kept.id, time: isoOf(reaches(governance, "max", kept))! }));
    if (due.push(...(await seenAmong(ledger, rows))) >= LISTED) break;
  }
  return due.sort((first, second) => first.time.localeCompare(second.time)).slice(0, LISTED);
}

/** The earliest first, so of two motions on one trajectory the first is the one that erased it. */
function erasedByMotions({ motions }: Governance): Map<string, ErasedTrajectory> {
  const ratified = [...motions.values()].filter(
    ({ record, closed }) => record.body.kind === "erasure" && closed?.status === "ratified",
  );
  const erased = new Map<string, ErasedTrajectory>();
  for (const { record, closed, votes } of ratified.sort(
    (first, second) => first.closed!.index - second.closed!.index,
  )) {
    for (const trajectory of erasedBy(record.body, votes.at(-1)!)) {
      if (!erased.has(trajectory)) erased.set(trajectory, { trajectory, time: closed!.time, motion: record.id });
    }
  }
  return erased;
}

function ofExpiry(governance: Governance, { chain, time, version }: ExpiryRecord): ErasedTrajectory {
  return { trajectory: chain, time, max: governance.history[version - 1]?.policy.retention?.max };
}

/** For `/retention` and the command. */
export async function readRetention(ledger: Ledger): Promise<RetentionView> {
  await caughtUp(ledger);
  const { governance } = ledger.head;
  const expiries = await findRecords(ledger.whole, { kind: "expiry" }, { limit: ledger.sight ? 500 : LISTED });
  const byMotion = [...erasedByMotions(governance).values()];
  const latest = [...expiries.rows.map((record) => ofExpiry(governance, record)), ...byMotion.slice(-500)];
  const erased = (await seenAmong(ledger, latest)).sort((first, second) => second.time.localeCompare(first.time));
  const [confirmation] = (await findRecords(ledger, { kind: "date" }, { limit: 1 })).rows;
  const holds = (await holdsInSight(ledger, governance.holds.byId.values())).toReversed();
  const standing = holds.filter(({ released }) => !released);
  const released = holds.filter((hold) => hold.released).slice(0, LISTED);
  return defined({
    terms: governance.policy.retention ?? {},
    version: governance.version,
    jump: await readClockJump(ledger),
    confirmed: confirmation && {
      name: nameAt(governance, confirmation.person!, confirmation.index),
      time: confirmation.time,
    },
    due: await dueNext(ledger, governance),
    erased: erased.slice(0, LISTED),
    totals: ledger.sight ? undefined : { byRetention: expiries.count, byMotion: byMotion.length },
    holds: await viewHolds(ledger, [...standing.slice(0, MOST_HOLDS), ...released]),
    moreHolds: Math.max(0, standing.length - MOST_HOLDS),
  });
}

/** What keeps one trajectory or one agent's work, and what became of the trajectory. */
export interface Keeping {
  holds: HoldView[];
  /** A hold covers it that the viewer does not see. */
  isHeldOtherwise: boolean;
  erased?: ErasedTrajectory;
  /** When `max` erases it, unless it is held or takes another step. */
  due?: string;
}

export async function readKeeping(
  ledger: Ledger,
  target: { trajectory: string } | { agent: string },
): Promise<Keeping> {
  if ("agent" in target) {
    const { governance } = await ledger.currentHead();
    const holds = await holdsInSight(ledger, holdsUnder(governance, [holdKey(target)]));
    return { holds: await viewHolds(ledger, holds), isHeldOtherwise: false };
  }
  // The first refuses a trajectory that is out of sight.
  if (ledger.sight) await foldChain(ledger, target.trajectory);
  const { trajectory } = await foldChain(ledger.whole, target.trajectory);
  const { governance } = ledger.head;
  const kept = keptOf(trajectory);
  if (!kept || isErased(governance, trajectory)) {
    const { id, expiry } = trajectory;
    const erased = expiry ? ofExpiry(governance, expiry) : erasedByMotions(governance).get(id);
    return { holds: [], isHeldOtherwise: false, erased };
  }
  const all = holdsOn(governance, kept);
  const seen = await holdsInSight(ledger, all);
  const due = all.length > 0 ? undefined : isoOf(reaches(governance, "max", kept));
  return { holds: await viewHolds(ledger, seen), isHeldOtherwise: seen.length < all.length, due };
}
