import type { Motion } from "../../governance/state.ts";
import { isStop, tallyOf } from "../../governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/follower.ts";
import type { MotionKind } from "../../records/motion.ts";
import { countOpenExceptions, type ExceptionSummary, listExceptions, openExceptions } from "../queries/exceptions.ts";
import { exceptionRows, governanceRows, type MotionRow } from "./rows.ts";

const MOST_OPEN = { governance: 200, exceptions: 50 };
const PAGE = 25;

export interface MotionList {
  open: MotionRow[];
  /** Open motions past the list's bound. They move up as others close. */
  moreOpen: number;
  closed: MotionRow[];
  /** The `before` of the next page of closed motions. */
  older?: number;
  /** Exceptions are read from the projections. */
  progress: Progress;
}

interface ListQuestion {
  viewer: string;
  kind?: MotionKind;
  before?: number;
}

/** Open motions, stops first, and one page of closed ones, newest first. */
export async function listMotions(ledger: Ledger, { viewer, kind, before }: ListQuestion): Promise<MotionList> {
  const progress = await caughtUp(ledger);
  const { governance } = ledger.head;
  const hasExceptions = kind === undefined || kind === "exception";
  const isOpen = (motion: Motion): boolean => tallyOf(motion, governance.policy, ledger.now).status === "open";
  const ofKind = [...governance.motions.values()]
    .filter(({ record }) => (kind ?? record.body.kind) === record.body.kind)
    .reverse();
  const open = ofKind.filter(isOpen).sort((a, b) => Number(isStop(b.record.body)) - Number(isStop(a.record.body)));
  const past = ofKind.filter((motion) => !isOpen(motion) && motion.record.index < (before ?? Infinity));

  const waiting = hasExceptions ? await openExceptions(ledger, MOST_OPEN.exceptions) : [];
  const openRows = [
    ...(await governanceRows(ledger, governance, open.slice(0, MOST_OPEN.governance), viewer)),
    ...(await exceptionRows(ledger, waiting, viewer)),
  ];
  const closed = [
    ...(await governanceRows(ledger, governance, past.slice(0, PAGE + 1), viewer)),
    ...(await exceptionRows(ledger, hasExceptions ? await closedExceptions(ledger, before) : [], viewer)),
  ].sort((a, b) => b.index - a.index);
  const total = open.length + (hasExceptions ? await countOpenExceptions(ledger) : 0);
  return {
    progress,
    open: openRows,
    moreOpen: Math.max(0, total - openRows.length),
    closed: closed.slice(0, PAGE),
    older: closed.length > PAGE ? closed[PAGE - 1]!.index : undefined,
  };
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
