import type { Mark, MarkKind } from "../../drift/constraints.ts";
import { type Lifeline, lifelinesOf } from "../../drift/lifelines.ts";
import { complete } from "../../extract/labels/pace.ts";
import { type Governance, semanticsAt } from "../../core/governance/state.ts";
import { isErased } from "../../core/checks/lapse.ts";
import { isFaded } from "../../core/checks/drift-modes.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { hasHappened, isRealised } from "../../core/records/decision.ts";
import type { HandoffScore } from "../../core/records/effect.ts";
import { DRIFT_MODES, type DriftMode } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { type ShownStatus, type Stage, statusAt } from "../../ledger/projections/status.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-record.ts";
import { Masker } from "../privacy/mask-text.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";
import type { Fold } from "../../ledger/read/fold-chain.ts";
import { delegationTree, type GrantLink } from "./link-grants.ts";
import { type Attestation, attestationsOf } from "./check-signatures.ts";
import { type Heading, originWith, promptsIn, readHeading, wholeStageOf } from "./read-origin.ts";
import { taskWordsOf } from "./quote-task.ts";
import { isBlank } from "../../ledger/sight/veil-fold.ts";

const MOST_LIFELINES = 300;
const MOST_HOPS = 200;
/** A line is drawn about this many marks wide. */
const MARK_SLOTS = 60;

export interface Hop extends Omit<HandoffScore, "markers"> {
  id: string;
  index: number;
  position: number;
  from: string;
  to: string;
  faded: number;
  hasHappened: boolean;
}

export interface DrawnLifeline extends Lifeline {
  /** Of all its marks, also those too close to draw. */
  counts: Partial<Record<MarkKind, number>>;
}

export interface TrajectorySummary extends Heading {
  id: string;
  /** Where the user has asked more than once. */
  latestRequest?: { text: string; position: number; count: number };
  status: ShownStatus | "erased";
  /** With those out of the viewer's sight, which are `hidden` and count for nothing else here. */
  steps: number;
  hidden: number;
  prevented: number;
  realised: number;
  began?: string;
  ended?: string;
  /** Where each drift mode first shows. */
  onsets: { mode: DriftMode; position: number }[];
  lifelines: DrawnLifeline[];
  hops: Hop[];
  grants: GrantLink[];
  /** How many there are in all, where a list above is cut. */
  totals: { lifelines: number; hops: number; grants: number };
  chain: Pick<Fold, "records" | "checkedAt" | "damage"> & {
    root: string;
    attestations: Attestation[];
    forks: { index: number; agent: string; from: number }[];
  };
}

type Lasting = Omit<TrajectorySummary, "grants" | "status"> & { stage: Stage };
const summaries = new WeakMap<Fold, { stamp: string; summary: Lasting }>();

export async function summaryOf(ledger: Ledger, fold: Fold): Promise<TrajectorySummary> {
  const secrets = await secretsOf(ledger, fold.trajectory.id);
  const { governance } = ledger.head;
  const stamp = `${fold.lastIndex} ${governance.root}`;
  let known = summaries.get(fold);
  if (known?.stamp !== stamp)
    summaries.set(fold, (known = { stamp, summary: await summarise(ledger, fold, secrets, governance) }));
  const { stage, ...lasting } = known.summary;
  const { now } = ledger;
  // Grants expire, and a trajectory goes idle, with no record being written.
  const status = isErased(governance, fold.trajectory) ? "erased" : statusAt(stage, now);
  return { ...lasting, status, grants: delegationTree(fold.trajectory, { governance, secrets, now }) };
}

async function latestRequestOf(ledger: Ledger, fold: Fold): Promise<TrajectorySummary["latestRequest"]> {
  const prompts = promptsIn(fold);
  if (prompts.length < 2) return undefined;
  const { request: text = "" } = await originWith(ledger, fold, prompts.at(-1));
  return { text, position: fold.steps.lastIndexOf(prompts.at(-1)!), count: prompts.length };
}

async function summarise(ledger: Ledger, fold: Fold, secrets: Secrets, governance: Governance): Promise<Lasting> {
  const [heading, latestRequest, stage, words] = await Promise.all([
    readHeading(ledger, fold),
    latestRequestOf(ledger, fold),
    wholeStageOf(ledger, fold),
    taskWordsOf(ledger, fold.trajectory.task?.step, secrets),
  ]);
  const { trajectory, steps, records, checkedAt, damage } = fold;
  const seen = steps.filter((step) => !isBlank(step));
  const lifelines = lifelinesOf(
    steps.map((step) => (step.terms ? maskRecord(secrets, step) : step)),
    governance.history,
    words,
    ({ index }) => semanticsAt(governance, index),
  );
  const hops = steps.flatMap((step, position) => hopOf(step, position) ?? []);
  const mask = (text: string): string => complete(new Masker(secrets.ofPolicy).text(text));
  return {
    id: trajectory.id,
    ...heading,
    latestRequest,
    stage,
    steps: steps.length,
    hidden: steps.length - seen.length,
    prevented: steps.filter(({ verdict, enforced }) => enforced && verdict !== "admit").length,
    realised: steps.filter(isRealised).length,
    began: seen[0]?.time,
    ended: seen.at(-1)?.time,
    onsets: onsetsOf(fold),
    lifelines: lifelines
      .slice(0, MOST_LIFELINES)
      .map((line) =>
        drawn(line.kind === "rule" && line.text ? { ...line, text: mask(line.text) } : line, steps.length),
      ),
    hops: hops.slice(0, MOST_HOPS),
    totals: { lifelines: lifelines.length, hops: hops.length, grants: trajectory.grants.size },
    chain: {
      records,
      checkedAt,
      damage,
      root: trajectory.root,
      attestations: attestationsOf(trajectory, seen, governance),
      forks: trajectory.forks.map(({ index, agent, from }) => ({ index, agent, from })),
    },
  };
}

function onsetsOf({ steps, trajectory }: Fold): TrajectorySummary["onsets"] {
  // A fork is no step, so it is shown at the last step before it.
  const forked = trajectory.forks[0]?.index ?? Infinity;
  const precedesFork = (position: number): boolean => forked < (steps[position + 1]?.index ?? Infinity);
  return DRIFT_MODES.map((mode) => ({
    mode,
    position: steps.findIndex(
      ({ drift }, at) => drift?.includes(mode) || (mode === "accountability" && precedesFork(at)),
    ),
  }))
    .filter(({ position }) => position >= 0)
    .sort((first, second) => first.position - second.position);
}

function hopOf(step: StepRecord, position: number): Hop | undefined {
  if (!step.handoff) return undefined;
  const { markers, ...score } = step.handoff;
  const { id, index, agent: from, terms } = step;
  const faded = markers.filter(isFaded).length;
  return { ...score, id, index, position, from, to: terms?.to ?? "memory", faded, hasHappened: hasHappened(step) };
}

/** Keeps the first mark of each kind in each stretch of the line, so that 10,000 blocks are not 10,000 marks. */
function drawn(line: Lifeline, length: number): DrawnLifeline {
  const counts: DrawnLifeline["counts"] = {};
  const kept = new Map<string, Mark>();
  for (const mark of line.marks) {
    counts[mark.kind] = (counts[mark.kind] ?? 0) + 1;
    const slot = `${mark.kind} ${Math.floor((mark.position * MARK_SLOTS) / length)}`;
    if (!kept.has(slot)) kept.set(slot, mark);
  }
  return { ...line, marks: [...kept.values()], counts };
}
