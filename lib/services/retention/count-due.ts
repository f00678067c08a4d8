import { LRUCache } from "lru-cache";
import { shortensMax } from "../../authoring/meaning/retention.ts";
import { withRelease } from "../../core/governance/holds.ts";
import { policyAfter } from "../../core/governance/motions.ts";
import { holdsOn, reaches } from "../../core/governance/retention.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { MotionRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { keptAfter, type KeptRow } from "../../ledger/projections/queries/kept.ts";
import type { DueCount } from "./words.ts";

const PAGE = 1000;
const MOST_READ = 100_000;
const QUICK_MS = 100;

/** The oldest trajectories that still have content, a page at a time. Its result says whether those were all. */
export async function* oldestKept(ledger: Ledger, most: number): AsyncGenerator<KeptRow[], boolean> {
  for (let [after, read] = [-1, 0]; read < most; read += PAGE) {
    const rows = await keptAfter(ledger, after, PAGE);
    yield rows.filter(({ id }) => !ledger.head.governance.revocations.erased.has(id));
    if (rows.length < PAGE) return true;
    after = rows.at(-1)!.index;
  }
  return false;
}

async function countDue(ledger: Ledger, governance: Governance): Promise<DueCount> {
  const { behind } = await caughtUp(ledger);
  const { now } = ledger;
  const pages = oldestKept(ledger, MOST_READ);
  let count = 0;
  for (;;) {
    const page = await pages.next();
    if (page.done) return page.value && behind === 0 ? { count } : { count, isAtLeast: true };
    for (const kept of page.value) {
      if (reaches(governance, "max", { index: kept.index, time: kept.recorded })! > now) return { count };
      if (reaches(governance, "max", kept)! <= now && holdsOn(governance, kept).length === 0) count += 1;
    }
  }
}

/** Pages ask again and again, so an answer that took long is used for a while. */
const slowCounts = new LRUCache<string, DueCount>({ max: 100, ttl: 30_000 });

/** For an open motion that sets or shortens `max`, or releases a hold under one. */
export async function dueAfter(ledger: Ledger, { body, digest }: MotionRecord): Promise<DueCount | undefined> {
  const { governance } = ledger.head;
  const { policy: before, holds } = governance;
  const after = body.kind === "amendment" && "retention" in body.patch ? policyAfter(before, body) : undefined;
  const then =
    body.kind === "release" && before.retention?.max
      ? { ...governance, holds: withRelease(holds, body.hold, { time: "" }) }
      : after && shortensMax({ before, after }) && { ...governance, policy: after };
  if (!then) return undefined;
  const [key, began] = [`${digest} ${governance.root}`, performance.now()];
  const due = slowCounts.get(key) ?? (await countDue(ledger, then));
  if (due.count >= PAGE && performance.now() - began > QUICK_MS) slowCounts.set(key, due);
  return due;
}
