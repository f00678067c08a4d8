import { LRUCache } from "lru-cache";
import type { ExceptionLapse } from "../../core/transitions/exception-lapse.ts";
import type { Governance, Motion } from "../../core/governance/state.ts";
import { secondVotes } from "../../core/governance/stops.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Direction } from "../../authoring/meaning/meaning.ts";
import type { MotionKind, MotionStatus } from "../../core/records/motion.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { ExceptionSummary } from "../../ledger/projections/queries/exceptions.ts";
import { readMotion } from "./read-motion.ts";
import { basisOf, basisOfLive } from "./basis.ts";
import { meaningOf } from "./meaning.ts";
import { proposerNameOf } from "./motion-view.ts";
import { stepLineOf } from "./step-line.ts";
import { exceptionTitle, titleOf, wordsOf } from "./words.ts";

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

export async function governanceRows(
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

export async function exceptionRows(
  ledger: Ledger,
  exceptions: ExceptionSummary[],
  viewer: string,
): Promise<MotionRow[]> {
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
