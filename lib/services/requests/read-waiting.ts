// Every open tab watches this, so all viewers share one reading.
import { setTimeout as sleep } from "node:timers/promises";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { panelOf, requestOf } from "../../core/governance/exception-tally.ts";
import { openMotion } from "../../core/governance/motions.ts";
import type { Motion } from "../../core/governance/state.ts";
import { type Tally, tallyOf } from "../../core/governance/tally.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { MotionRecord, VoteRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { type ExceptionSummary, openExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { ifCorrupt, unseal } from "../../ledger/read/store.ts";
import { seesRequest } from "../motions/motions-in-sight.ts";
import { readMotion } from "../motions/read-motion.ts";

/** Time alone closes a request, so even a ledger that stands still is read again. */
const IDLE_MS = 5000;
/** A busy ledger is read no more often than this for the pulse. */
const BUSY_MS = 400;
/** Well short of a proxy's time limit. */
const HOLD_MS = 15_000;
/** A standing approval that covers a request may end, and the request then waits again. */
const COVERED_MS = 15_000;

export interface WaitingRequest {
  summary: ExceptionSummary;
  motion: Motion;
  tally: Tally;
  /** The person who owns its agent. */
  person?: string;
  /** When a standing approval was last found to cover its action, so that nobody need answer it. */
  coveredAt?: number;
}

export interface Waiting {
  /** The newest first: its agent is the likeliest to be waiting still. */
  requests: WaitingRequest[];
  /** The open ones that are not among them. */
  covered: WaitingRequest[];
  progress: Progress;
  time: number;
  lastVote: number;
  /** Changes whenever a request opens or closes, somebody votes, or governance changes. */
  state: string;
}

interface Shared {
  last?: Waiting;
  /** When the database was last asked for its head. */
  checked?: number;
  next?: Promise<Waiting>;
}

// Next may give each route its own copy of this module, so what they share is kept on the ledger.
const SHARED = Symbol.for("holdfast.waiting-requests");

/** Only a later approval of its own phrase can cover a request, so only then is its trajectory loaded. */
async function markCovered(
  ledger: Ledger,
  requests: WaitingRequest[],
  { votes, earlier }: { votes: VoteRecord[]; earlier: WaitingRequest[] },
): Promise<void> {
  const approvedAt = new Map(votes.flatMap(({ standing, index }) => (standing ? [[standing.similar, index]] : [])));
  const coveredAt = new Map(earlier.map((request) => [request.summary.id, request.coveredAt]));
  for (const request of requests) {
    const { id, index } = request.summary;
    const then = coveredAt.get(id);
    const isNewlyApproved = (approvedAt.get(requestOf(request.motion.record).similar ?? "") ?? 0) > index;
    if (then !== undefined && ledger.now - then < COVERED_MS) request.coveredAt = then;
    else if (then !== undefined || isNewlyApproved) {
      const read = await readMotion(ledger, id).catch(ifCorrupt(undefined));
      if (read?.answer.coveredBy !== undefined) request.coveredAt = ledger.now;
    }
  }
}

/** Reads only the requests and votes that `last` does not have. */
async function readAnew(ledger: Ledger, last: Waiting | undefined): Promise<Waiting> {
  const progress = await caughtUp(ledger);
  const { head, now: time } = ledger;
  const { governance } = head;
  const open = (await openExceptions(ledger)).sort((first, second) => second.index - first.index);
  const known = last ? [...last.requests, ...last.covered] : [];
  const motions = new Map(known.map(({ summary, motion }) => [summary.id, motion]));
  const added = open.filter(({ id }) => !motions.has(id)).map(({ index }) => index);
  for (const sealed of (await ledger.store.records(added)).values()) {
    const record = sealed.record as MotionRecord;
    motions.set(record.id, openMotion(governance, record));
  }
  const from = Math.min(last?.progress.size ?? progress.size, added.at(-1) ?? Infinity);
  const rows = await ledger.store.rows({ kinds: ["vote"], from, to: progress.size });
  const votes = rows.map((row) => unseal(row).record as VoteRecord);
  for (const vote of votes) {
    const motion = motions.get(vote.motion);
    if (motion && vote.index > (motion.votes.at(-1)?.index ?? 0)) {
      motions.set(vote.motion, { ...motion, votes: [...motion.votes, vote] });
    }
  }
  const all = open.flatMap((summary): WaitingRequest[] => {
    const motion = motions.get(summary.id);
    // The projections may be behind the vote that closed it.
    if (!motion || motion.votes.some(({ outcome }) => outcome !== "open")) return [];
    const person = panelOf(motion.record, governance.policy, time).owner;
    return [{ summary, motion, person, tally: tallyOf(motion, governance.policy, time) }];
  });
  await markCovered(ledger, all, { votes, earlier: last?.covered ?? [] });
  const requests = all.filter(({ coveredAt }) => coveredAt === undefined);
  const covered = all.filter(({ coveredAt }) => coveredAt !== undefined);
  // Every replica must come to the same state, whenever it started.
  const latest = { kinds: ["vote"], to: progress.size, newestFirst: true, limit: 1 } as const;
  const lastVote = rows.at(-1)?.index ?? last?.lastVote ?? (await ledger.store.rows(latest))[0]?.index ?? 0;
  const state = sha256Hex(
    [governance.root, lastVote, progress.behind, ...requests.map(({ summary }) => summary.id)].join(),
  );
  return { requests, covered, progress, time, lastVote, state };
}

/** It covers all that was acknowledged before the call, but for the last `staleMs`. */
export async function readWaiting(ledger: Ledger, staleMs = 0): Promise<Waiting> {
  const waiting = await readShared(ledger.whole, staleMs);
  if (!ledger.sight) return waiting;
  const isSeen = ({ motion }: WaitingRequest): boolean => seesRequest(ledger, motion);
  const [requests, covered] = [waiting.requests.filter(isSeen), waiting.covered.filter(isSeen)];
  // Their state must not move with other teams' requests and votes.
  const marks = requests.map(({ summary, motion }) => `${summary.id} ${motion.votes.length}`);
  const state = sha256Hex([ledger.head.governance.version, waiting.progress.behind > 0, ...marks].join());
  return { ...waiting, requests, covered, state };
}

async function readShared(ledger: Ledger & { [SHARED]?: Shared }, staleMs: number): Promise<Waiting> {
  const shared = (ledger[SHARED] ??= {});
  const isChecked = Math.abs(ledger.now - (shared.checked ?? 0)) < staleMs;
  if (!isChecked) shared.checked = ledger.now;
  const { size } = (isChecked ? ledger.head : await ledger.currentHead()).tree;
  const serves = ({ progress, time }: Waiting): boolean => {
    const age = ledger.now - time;
    return age >= 0 && age < (progress.size >= size && progress.behind === 0 ? IDLE_MS : staleMs);
  };
  if (shared.last && serves(shared.last)) return shared.last;
  // One that is under way may have begun too early.
  const underWay = await shared.next;
  if (underWay && serves(underWay)) return underWay;
  return (shared.next ??= readAnew(ledger, shared.last)
    .then((waiting) => (shared.last = waiting))
    .finally(() => (shared.next = undefined)));
}

/** With `seen`, it answers once the state is another, or after some seconds. That costs less than being asked often. */
export async function readPulse(
  ledger: Ledger,
  viewer: string,
  { seen, shouldStop }: { seen?: string; shouldStop?: () => boolean } = {},
): Promise<{ count: number; state: string }> {
  const deadline = performance.now() + HOLD_MS;
  let waiting = await readWaiting(ledger, BUSY_MS);
  while (waiting.state === seen && performance.now() < deadline) {
    if (shouldStop?.()) throw new HoldfastError("unavailable", "This server is shutting down.");
    await sleep(BUSY_MS, undefined, { ref: false });
    waiting = await readWaiting(ledger, BUSY_MS);
  }
  const { requests, state } = waiting;
  return { state, count: requests.filter(({ tally }) => tally.undecided.includes(viewer)).length };
}
