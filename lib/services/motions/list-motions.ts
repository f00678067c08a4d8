import type { Governance, Motion } from "../../core/governance/state.ts";
import { isStop, tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { MOST_OPEN_EXCEPTIONS, type MotionKind, type MotionStatus } from "../../core/records/motion.ts";
import { type ExceptionSummary, listExceptions, openExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { groupedBy, roundRobin } from "./share-fairly.ts";
import { LRUCache } from "lru-cache";
import type { ExceptionLapse } from "../../core/transitions/exception-lapse.ts";
import { secondVotes } from "../../core/governance/stops.ts";
import type { Direction } from "../../authoring/meaning/meaning.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { readMotion } from "./read-motion.ts";
import { basisOf, basisOfLive } from "./find-basis.ts";
import { meaningOf } from "./explain-motion.ts";
import { proposerNameOf } from "./view-motion.ts";
import { stepLineOf } from "./describe-step.ts";
import { exceptionTitle, titleOf, wordsOf } from "./read-words.ts";

const MOST_OPEN = { governance: 200, exceptions: 50, ofOneAgent: 10 };
const PAGE = 25;

export interface MotionList {
  open: MotionRow[];
  /** Open motions other than exceptions that are past the list's bound. They move up as others close. */
  moreOpen: number;
  /** The listed agents with open exceptions that are not shown, and how many. */
  moreExceptions: { agent: string; count: number }[];
  closed: MotionRow[];
  /** The `before` of the next page of closed motions. */
  older?: number;
  /** Exceptions are read from the projections. */
  progress: Progress;
}

interface ListQuestion {
  viewer: string;
  kind?: MotionKind;
  /** Asks for this listed agent's open exceptions, and nothing else. */
  agent?: string;
  before?: number;
}

/** Open motions, stops first and proposers in turns, and one page of closed ones, newest first. */
export async function listMotions(ledger: Ledger, { viewer, kind, agent, before }: ListQuestion): Promise<MotionList> {
  const progress = await caughtUp(ledger);
  if (agent !== undefined) {
    const theirs = await openExceptions(ledger, agent);
    const shown = trajectoriesInTurns(theirs).slice(0, MOST_OPEN_EXCEPTIONS);
    const open = await exceptionRows(ledger, shown, viewer);
    return { progress, open, moreOpen: 0, moreExceptions: leftOut(theirs, shown), closed: [] };
  }
  const { governance } = ledger.head;
  const hasExceptions = kind === undefined || kind === "exception";
  const isOpen = (motion: Motion): boolean => tallyOf(motion, governance.policy, ledger.now).status === "open";
  const ofKind = [...governance.motions.values()]
    .filter(({ record }) => (kind ?? record.body.kind) === record.body.kind)
    .reverse();
  const byProposer = groupedBy(ofKind.filter(isOpen), ({ record }) => JSON.stringify(record.proposer));
  const open = roundRobin(byProposer.values()).sort(
    (a, b) => Number(isStop(b.record.body)) - Number(isStop(a.record.body)),
  );
  const past = ofKind.filter((motion) => !isOpen(motion) && motion.record.index < (before ?? Infinity));

  const waiting = hasExceptions ? await openExceptions(ledger) : [];
  const shown = fairShareOf(waiting);
  const openRows = [
    ...(await governanceRows(ledger, governance, open.slice(0, MOST_OPEN.governance), viewer)),
    ...(await exceptionRows(ledger, shown, viewer)),
  ];
  const closed = [
    ...(await governanceRows(ledger, governance, past.slice(0, PAGE + 1), viewer)),
    ...(await exceptionRows(ledger, hasExceptions ? await closedExceptions(ledger, before) : [], viewer)),
  ].sort((a, b) => b.index - a.index);
  return {
    progress,
    open: openRows,
    moreOpen: Math.max(0, open.length - MOST_OPEN.governance),
    moreExceptions: leftOut(waiting, shown),
    closed: closed.slice(0, PAGE),
    older: closed.length > PAGE ? closed[PAGE - 1]!.index : undefined,
  };
}

function trajectoriesInTurns(exceptions: ExceptionSummary[]): ExceptionSummary[] {
  return roundRobin(groupedBy(exceptions, ({ trajectory }) => trajectory).values());
}

/** Rows are shared out by agent and then by trajectory, so an agent that loops cannot fill the list. */
function fairShareOf(waiting: ExceptionSummary[]): ExceptionSummary[] {
  const byOwner = [...groupedBy(waiting, ({ owner }) => owner).values()];
  const shares = byOwner.map((theirs) => trajectoriesInTurns(theirs).slice(0, MOST_OPEN.ofOneAgent));
  return roundRobin(shares).slice(0, MOST_OPEN.exceptions);
}

function leftOut(waiting: ExceptionSummary[], shown: ExceptionSummary[]): MotionList["moreExceptions"] {
  const isShown = new Set(shown);
  const byOwner = groupedBy(
    waiting.filter((one) => !isShown.has(one)),
    ({ owner }) => owner,
  );
  return [...byOwner].map(([agent, { length }]) => ({ agent, count: length }));
}

async function closedExceptions(ledger: Ledger, before: number | undefined): Promise<ExceptionSummary[]> {
  const found: ExceptionSummary[] = [];
  while (found.length <= PAGE) {
    const page = await listExceptions(ledger, { before, limit: 500 });
    if (page.length === 0) break;
    found.push(...page.filter(({ status }) => status !== "open"));
    before = page.at(-1)!.index;
  }
  return found.slice(0, PAGE + 1);
}

export interface MotionRow {
  id: string;
  index: number;
  kind: MotionKind;
  status: MotionStatus;
  lapsed?: ExceptionLapse;
  title: string;
  proposer: string;
  time: string;
  direction: Direction;
  /** Only while it is open. `expires` is absent for a stop in force. */
  progress?: { approvals: number; needed: number; awaitsYou: boolean; expires?: string };
}

function progressOf(ledger: Ledger, governance: Governance, motion: Motion, viewer: string): MotionRow["progress"] {
  const { status, approvals, needed, undecided } = tallyOf(motion, governance.policy, ledger.now);
  const awaitsYou = undecided.includes(viewer) || secondVotes(governance, motion, viewer).length > 0;
  const expires = motion.suspends ? undefined : new Date(motion.expires).toISOString();
  return status === "open" ? { approvals, needed, awaitsYou, expires } : undefined;
}

/** The list is asked for every few seconds, and comparing two large policies is slow. */
const directions = new LRUCache<string, Direction>({ max: 2000 });

async function governanceRows(
  ledger: Ledger,
  governance: Governance,
  motions: Motion[],
  viewer: string,
): Promise<MotionRow[]> {
  const words = await wordsOf(
    ledger,
    motions.map(({ record }) => record),
  );
  const rows: MotionRow[] = [];
  for (const [at, motion] of motions.entries()) {
    const { id, index, time, body, digest } = motion.record;
    const { status } = tallyOf(motion, governance.policy, ledger.now);
    const key = JSON.stringify([digest, basisOfLive(governance, motion, ledger.now)?.sideEffects]);
    const direction = directions.get(key) ?? meaningOf(body, await basisOf(ledger, governance, motion)).direction;
    directions.set(key, direction);
    const [title, proposer] = [await titleOf(ledger, motion.record, words[at]), proposerNameOf(governance, motion)];
    const progress = progressOf(ledger, governance, motion, viewer);
    rows.push({ id, index, kind: body.kind, status, title, proposer, time, direction, progress });
  }
  return rows;
}

async function exceptionRows(ledger: Ledger, exceptions: ExceptionSummary[], viewer: string): Promise<MotionRow[]> {
  const steps = await ledger.store.records(exceptions.map(({ step }) => step));
  const rows: MotionRow[] = [];
  for (const { id, index, time, owner: proposer, status, lapsed, step } of exceptions) {
    const read = status === "open" ? await readMotion(ledger, id) : undefined;
    const progress = read && progressOf(ledger, read.governance, read.motion, viewer);
    const title = exceptionTitle(stepLineOf(steps.get(step)!.record as StepRecord));
    rows.push({ id, index, kind: "exception", status, lapsed, title, proposer, time, direction: "widens", progress });
  }
  return rows;
}
