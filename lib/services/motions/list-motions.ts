import type { Governance, Motion } from "../../core/governance/state.ts";
import { isStop, tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { MotionKind, MotionStatus } from "../../core/records/motion.ts";
import { groupedBy, roundRobin } from "./share-fairly.ts";
import { LRUCache } from "lru-cache";
import { secondVotes } from "../../core/governance/stops.ts";
import type { Direction } from "../../authoring/meaning/meaning.ts";
import { basisOf, basisOfLive } from "./find-basis.ts";
import { meaningOf } from "./explain-motion.ts";
import { motionsInSight } from "./motions-in-sight.ts";
import { proposerNameOf } from "../people/names.ts";
import { titleOf, wordsOf } from "./read-words.ts";

const MOST_OPEN = 200;
const PAGE = 25;

export interface MotionList {
  open: MotionRow[];
  /** Open motions past the list's bound. They move up as others close. */
  moreOpen: number;
  closed: MotionRow[];
  /** The `before` of the next page of closed motions. */
  older?: number;
}

interface ListQuestion {
  viewer: string;
  kind?: MotionKind;
  before?: number;
}

/** Open motions, stops first and proposers in turns, and one page of closed ones, newest first. No exceptions. */
export async function listMotions(ledger: Ledger, { viewer, kind, before }: ListQuestion): Promise<MotionList> {
  const { governance } = await ledger.currentHead();
  const isOpen = (motion: Motion): boolean => tallyOf(motion, governance.policy, ledger.now).status === "open";
  const ofKind = (await motionsInSight(ledger, governance.motions.values()))
    .filter(({ record }) => (kind ?? record.body.kind) === record.body.kind)
    .reverse();
  const byProposer = groupedBy(ofKind.filter(isOpen), ({ record }) => JSON.stringify(record.proposer));
  const open = roundRobin(byProposer.values()).sort(
    (a, b) => Number(isStop(b.record.body)) - Number(isStop(a.record.body)),
  );
  const past = ofKind.filter((motion) => !isOpen(motion) && motion.record.index < (before ?? Infinity));
  return {
    open: await rowsOf(ledger, governance, open.slice(0, MOST_OPEN), viewer),
    moreOpen: Math.max(0, open.length - MOST_OPEN),
    closed: await rowsOf(ledger, governance, past.slice(0, PAGE), viewer),
    older: past.length > PAGE ? past[PAGE - 1]!.record.index : undefined,
  };
}

export interface MotionRow {
  id: string;
  index: number;
  kind: MotionKind;
  status: MotionStatus;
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

async function rowsOf(ledger: Ledger, governance: Governance, motions: Motion[], viewer: string): Promise<MotionRow[]> {
  const words = await wordsOf(
    ledger,
    motions.map(({ record }) => record),
  );
  const rows: MotionRow[] = [];
  for (const [at, motion] of motions.entries()) {
    const { id, index, time, body, digest } = motion.record;
    const { status } = tallyOf(motion, governance.policy, ledger.now);
    const key = JSON.stringify([digest, ledger.sight?.key, basisOfLive(governance, motion, ledger.now)?.sideEffects]);
    const direction = directions.get(key) ?? meaningOf(body, await basisOf(ledger, governance, motion)).direction;
    directions.set(key, direction);
    const [title, proposer] = [await titleOf(ledger, motion.record, words[at]), proposerNameOf(governance, motion)];
    const progress = progressOf(ledger, governance, motion, viewer);
    rows.push({ id, index, kind: body.kind, status, title, proposer, time, direction, progress });
  }
  return rows;
}
