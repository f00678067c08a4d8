import type { Motion } from "../../core/governance/state.ts";
import { isStop, tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { MOST_OPEN_EXCEPTIONS, type MotionKind } from "../../core/records/motion.ts";
import { type ExceptionSummary, listExceptions, openExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { groupedBy, inTurns } from "./fair-share.ts";
import { exceptionRows, governanceRows, type MotionRow } from "./rows.ts";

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
  const open = inTurns(byProposer.values()).sort(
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
  return inTurns(groupedBy(exceptions, ({ trajectory }) => trajectory).values());
}

/** One that loops gets no more rows than any other agent, nor than its own other trajectories. */
function fairShareOf(waiting: ExceptionSummary[]): ExceptionSummary[] {
  const byOwner = [...groupedBy(waiting, ({ owner }) => owner).values()];
  const shares = byOwner.map((theirs) => trajectoriesInTurns(theirs).slice(0, MOST_OPEN.ofOneAgent));
  return inTurns(shares).slice(0, MOST_OPEN.exceptions);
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
