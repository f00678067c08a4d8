import { MOST_OPEN_EXCEPTIONS } from "../../core/records/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { type ExceptionSummary, listExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { groupedBy, roundRobin } from "../motions/share-fairly.ts";
import { describeRow, describeRows, type RequestRow } from "./describe-rows.ts";
import { readWaiting, type WaitingRequest } from "./read-waiting.ts";

const MOST_SHOWN = { inGroup: 50, ofOneAgent: 10 };
const PAGE = 15;

export interface RequestGroup {
  count: number;
  rows: RequestRow[];
  /** The listed agents with requests that are not among the rows, and how many. */
  more: { agent: string; count: number }[];
}

export interface WaitingList {
  /** What the viewer can answer, for their own agents and for other agents. */
  own: RequestGroup;
  answerable: RequestGroup;
  others: RequestGroup;
  progress: Progress;
}

function agentOf({ summary }: WaitingRequest): string {
  return summary.owner;
}

/** Rows are shared out by agent and then by trajectory, so an agent that loops cannot fill the list. */
function fairShareOf(requests: WaitingRequest[], isOfAgent: boolean): Set<WaitingRequest> {
  const shares = [...groupedBy(requests, agentOf).values()].map((theirs) =>
    roundRobin(groupedBy(theirs, ({ summary }) => summary.trajectory).values()),
  );
  if (isOfAgent) return new Set(shares.flat().slice(0, MOST_OPEN_EXCEPTIONS));
  return new Set(roundRobin(shares.map((share) => share.slice(0, MOST_SHOWN.ofOneAgent))).slice(0, MOST_SHOWN.inGroup));
}

async function groupOf(ledger: Ledger, requests: WaitingRequest[], isOfAgent: boolean): Promise<RequestGroup> {
  const shown = fairShareOf(requests, isOfAgent);
  const rows: RequestRow[] = [];
  for (const { summary, tally } of requests.filter((request) => shown.has(request))) {
    rows.push({
      ...(await describeRow(ledger, summary)),
      progress: { approvals: tally.approvals, needed: tally.needed },
    });
  }
  const left = groupedBy(
    requests.filter((request) => !shown.has(request)),
    agentOf,
  );
  return { count: requests.length, rows, more: [...left].map(([agent, { length }]) => ({ agent, count: length })) };
}

/** The open requests, or those of one listed agent, the newest first. */
export async function listWaiting(
  ledger: Ledger,
  { viewer, agent }: { viewer: string; agent?: string },
): Promise<WaitingList> {
  const { requests, progress } = await readWaiting(ledger);
  const groups = groupedBy(
    requests.filter((request) => agent === undefined || agentOf(request) === agent),
    ({ tally, person }) => (!tally.undecided.includes(viewer) ? "others" : person === viewer ? "own" : "answerable"),
  );
  const named = (name: string): Promise<RequestGroup> => groupOf(ledger, groups.get(name) ?? [], agent !== undefined);
  return { own: await named("own"), answerable: await named("answerable"), others: await named("others"), progress };
}

/** One page of the requests that are no longer open, the newest first. `older` is the next page's `before`. */
export async function listClosed(
  ledger: Ledger,
  { agent: owner, before }: { agent?: string; before?: number } = {},
): Promise<{ rows: RequestRow[]; older?: number }> {
  await caughtUp(ledger);
  const found: ExceptionSummary[] = [];
  while (found.length <= PAGE) {
    const page = await listExceptions(ledger, { owner, before, limit: 200 });
    if (page.length === 0) break;
    found.push(...page.filter(({ status }) => status !== "open"));
    before = page.at(-1)!.index;
  }
  return { rows: await describeRows(ledger, found.slice(0, PAGE)), older: found[PAGE] && found[PAGE - 1]!.index };
}
