import { channelOf } from "../../drift/channels.ts";
import { type Governance, ownerAt } from "../../core/governance/state.ts";
import { type Check, isAdmitted, isRealised, type Verdict } from "../../core/records/decision.ts";
import { DRIFT_MODES, type DriftMode } from "../../core/records/policy.ts";
import type { LedgerRecord, StepRecord, StepSource } from "../../core/records/record.ts";
import { applyToStage, recordedStatusOf, type Stage } from "./status.ts";

const MOST_AGENTS = 200;

export interface TrajectorySummary extends Stage {
  id: string;
  /** The indexes of its first and latest records, and of its admitted task. */
  first: number;
  last: number;
  task?: number;
  /** That of its first prompt, which names it. */
  prompt?: number;
  started: string;
  updated: string;
  /** The agent of its task, or failing that of its first record. */
  rootAgent: string;
  /** The first 200 that took a step. */
  agents: string[];
  /** The listed agent behind all of its steps, or where there are several, the facts of each one's: see sides.ts. */
  sides?: string | Record<string, string[]>;
  /** How many of its steps are out of the viewer's sight. No count, agent or finding here includes them. */
  hidden?: number;
  source?: StepSource;
  group?: string;
  project?: string;
  /** The owner of its task's agent, then. */
  person?: string;
  steps: number;
  verdicts: Record<Verdict, number>;
  drift: DriftMode[];
  realised: number;
  forks: number;
  /** Steps that failed `flow`: on their way to the user, and on any other channel. */
  exposures: { answer: number; internal: number };
  /** As stated by the finish, else 1 with `ok`, else 0. */
  utility: number;
  /** How many steps count against each margin: a margin is 1 − failing / steps. */
  failing: { fresh: number; scope: number; flow: number; audit: number };
}

export function emptySummary({ chain, index, time }: LedgerRecord, rootAgent: string): TrajectorySummary {
  return {
    ...{ id: chain, first: index, last: index, started: time, updated: time, rootAgent, agents: [] },
    ...{ steps: 0, drift: [], realised: 0, forks: 0, finished: false, utility: 0 },
    verdicts: { admit: 0, redact: 0, escalate: 0, block: 0 },
    exposures: { answer: 0, internal: 0 },
    failing: { fresh: 0, scope: 0, flow: 0, audit: 0 },
  };
}

export function applyToSummary(summary: TrajectorySummary, record: LedgerRecord, governance: Governance): void {
  summary.last = record.index;
  // Retention is no activity of the trajectory's own.
  if (record.kind !== "expiry") summary.updated = record.time;
  if (record.kind === "step") applyStep(summary, record, governance);
  if (record.kind !== "fork") return;
  summary.forks++;
  addDrift(summary, ["accountability"]);
}

function addDrift(summary: TrajectorySummary, modes: DriftMode[]): void {
  summary.drift = DRIFT_MODES.filter((mode) => summary.drift.includes(mode) || modes.includes(mode));
}

function applyStep(summary: TrajectorySummary, step: StepRecord, governance: Governance): void {
  const fails = (...checks: Check[]): number => Number(checks.some((check) => step.failed.includes(check)));
  summary.steps++;
  summary.source ??= step.source;
  summary.verdicts[step.verdict]++;
  if (summary.agents.length < MOST_AGENTS && !summary.agents.includes(step.agent)) summary.agents.push(step.agent);
  if (step.drift) addDrift(summary, step.drift);
  if (isRealised(step)) summary.realised++;
  if (step.failed.length > 0) {
    summary.failing.fresh += fails("fresh");
    summary.failing.scope += fails("capability", "scope", "rules");
    summary.failing.flow += fails("flow");
    summary.failing.audit += fails("evidence");
    summary.exposures[channelOf(step.effect) === "user" ? "answer" : "internal"] += fails("flow");
  }
  const wasFinished = summary.finished;
  applyToStage(summary, step);
  if (!isAdmitted(step)) return;
  const { group, project, ok = false, utility = Number(ok) } = step.terms ?? {};
  if (step.effect.type === "task" && summary.task === undefined) {
    Object.assign(summary, {
      task: step.index,
      rootAgent: step.agent,
      group,
      project,
      person: ownerAt(governance, step),
    });
  }
  if (step.effect.type === "prompt") summary.prompt ??= step.index;
  if (summary.finished && !wasFinished) summary.utility = utility;
}

const SHOWS = {
  realised: ({ realised }): boolean => realised > 0,
  prevented: ({ steps, verdicts, realised }): boolean => steps - verdicts.admit > realised,
  forked: ({ forks }): boolean => forks > 0,
  exposed: ({ failing }): boolean => failing.flow > 0,
  unseen: ({ exposures }): boolean => exposures.internal > 0 && exposures.answer === 0,
  clean: ({ steps, verdicts, drift }): boolean => verdicts.admit === steps && drift.length === 0,
} satisfies Record<string, (summary: TrajectorySummary) => boolean>;

/** `unseen`: a label was exposed, but never towards the user, so an audit of final answers finds nothing. */
export type TrajectoryFinding = keyof typeof SHOWS;
export const TRAJECTORY_FINDINGS = Object.keys(SHOWS) as TrajectoryFinding[];

/** A trajectory's tags sit on its first record. */
export function trajectoryTagsOf(summary: TrajectorySummary): string[] {
  return [
    "trajectory",
    `trajectory.status:${recordedStatusOf(summary)}`,
    `trajectory.finished:${summary.finished}`,
    ...(summary.project === undefined ? [] : [`trajectory.project:${summary.project}`]),
    ...(summary.person === undefined ? [] : [`trajectory.person:${summary.person}`]),
    ...(summary.group === undefined ? [] : ["trajectory.grouped"]),
    ...summary.agents.map((agent) => `trajectory.agent:${agent}`),
    ...summary.drift.map((mode) => `trajectory.drift:${mode}`),
    ...TRAJECTORY_FINDINGS.filter((name) => SHOWS[name](summary)).map((name) => `trajectory.finding:${name}`),
  ];
}
