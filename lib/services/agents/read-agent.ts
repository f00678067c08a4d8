import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import type { Scope } from "../../core/records/scope.ts";
import { findRecords } from "../../ledger/projections/queries/oversight.ts";
import { type KeyView, keyViewOf } from "./view-key.ts";
import { type AgentRow, agentRows } from "./list-agents.ts";
import { linksOf } from "../../core/checks/grants.ts";
import { lapseOf } from "../../core/checks/lapse.ts";
import type { TrajectorySummary } from "../../ledger/projections/summary.ts";
import { findTrajectories } from "../../ledger/projections/queries/trajectories.ts";
import { versionOf } from "../../core/governance/state.ts";
import { reasonOf } from "../../gate/explain.ts";
import { groupBy } from "../../authoring/repairs/history.ts";
import { reviewSubjectOf } from "../../ledger/projections/review-subject.ts";
import type { Verdict } from "../../core/records/decision.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskedSteps, maskRecord } from "../privacy/mask-record.ts";
import { type StepLine, stepLineOf } from "../motions/describe-step.ts";
import { countSteps, findSteps } from "../../ledger/projections/queries/steps.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { seesListing } from "./list-in-sight.ts";

const FORKS_READ = 500;
const FORKS_SHOWN = 10;

export interface AgentDetail extends AgentRow {
  version: number;
  scope?: Scope;
  keys: KeyView[];
  live: LiveGrants;
  /** The newest. `from` is the event at which the second history starts. */
  forks: { index: number; time: string; trajectory: string; from: number }[];
  trial: TrialRun;
  progress: Progress;
}

export async function readAgent(ledger: Ledger, id: string): Promise<AgentDetail> {
  const progress = await caughtUp(ledger);
  const { policy, version } = ledger.head.governance;
  const [row] = ID_PATTERN.test(id) ? await agentRows(ledger, [id]) : [];
  const live = row && (await liveGrantsOf(ledger, id));
  const isKnown =
    row?.listing ||
    row?.enrolled ||
    row?.activity ||
    live?.grants.length ||
    (seesListing(ledger, id) && ledger.head.governance.revocations.agents.has(id));
  if (!row || !live || !isKnown) {
    throw new HoldfastError("not_found", "The policy lists no such agent, and none of that name has taken a step.");
  }
  const { listing, activity } = row;
  const forks = activity?.forks ? (await findRecords(ledger, { kind: "fork" }, { limit: FORKS_READ })).rows : [];
  return {
    ...{ ...row, version, live, progress },
    scope: listing && own(policy.roles, listing.role)?.scope,
    keys: (listing?.keys ?? []).map(keyViewOf),
    forks: forks
      .filter(({ agent }) => agent === id)
      .slice(0, FORKS_SHOWN)
      .map(({ index, time, chain, from }) => ({ index, time, trajectory: chain, from })),
    trial: await trialRunOf(ledger, listing || row.enrolled ? { caller: id } : { agent: id }),
  };
}

const MOST_TRAJECTORIES = 25;
const MOST_GRANT_STEPS = 30_000;
const MOST_GRANTS = 100;

export interface LiveGrant {
  trajectory: string;
  id: string;
  index: number;
  /** Absent for the task's own grant. */
  from?: string;
  /** Its own; absent if it inherits. */
  scope?: Scope;
  /** The tightest of any link; absent if there is no limit. */
  expires?: string;
  usesLeft?: number;
  isObserved: boolean;
}

export interface LiveGrants {
  grants: LiveGrant[];
  /** Some unfinished trajectory was not looked at: it was too old, or its records were altered. */
  isPartial: boolean;
}

async function grantsIn(ledger: Ledger, id: string, agent: string): Promise<LiveGrant[]> {
  const secrets = await secretsOf(ledger, id);
  return ledger.transact(async (attempt) => {
    const { trajectory } = await attempt.peek(id);
    const question = { revocations: attempt.governance.revocations, now: attempt.now, needsUse: true };
    const held = [...trajectory.grants.values()]
      .filter((grant) => grant.holder === agent && !lapseOf(grant, question))
      .filter((grant) => sees(ledger.sight, trajectory.steps.get(grant.id)!));
    return held.map((grant) => {
      const links = linksOf(grant);
      const expires = Math.min(...links.map((link) => link.expires));
      const usesLeft = Math.min(...links.map((link) => link.usesLeft));
      const { scope } = maskRecord(secrets, trajectory.steps.get(grant.id)!).terms ?? {};
      return {
        ...{ trajectory: id, id: grant.id, index: grant.index, from: grant.parent?.holder, scope },
        expires: expires === Infinity ? undefined : new Date(expires).toISOString(),
        usesLeft: usesLeft === Infinity ? undefined : usesLeft,
        isObserved: trajectory.steps.get(grant.id)?.enforced === false,
      };
    });
  });
}

/** What the agent could act under now, in the newest unfinished trajectories. Newest first. */
async function liveGrantsOf(ledger: Ledger, agent: string): Promise<LiveGrants> {
  const paging = { limit: MOST_TRAJECTORIES };
  const own = await findTrajectories(ledger, { agent, finished: false }, paging);
  // A grant that has not been used yet leaves no step of its holder's.
  const recent = await findTrajectories(ledger, { finished: false }, paging);
  const summaries = new Map<string, TrajectorySummary>([...own.rows, ...recent.rows].map((row) => [row.id, row]));
  const found: LiveGrant[][] = [];
  let isPartial = recent.count > summaries.size;
  let room = MOST_GRANT_STEPS;
  for (const { id, steps } of summaries.values()) {
    if (steps > room) isPartial = true;
    if (steps > room) continue;
    room -= steps;
    try {
      found.push(await grantsIn(ledger, id, agent));
    } catch (error) {
      if (!isHoldfastError(error, "corrupt")) throw error;
      isPartial = true;
    }
  }
  const grants = found.flat().sort((first, second) => second.index - first.index);
  return { grants: grants.slice(0, MOST_GRANTS), isPartial: isPartial || grants.length > MOST_GRANTS };
}

const MOST_STEPS = 500;
const MOST_CAUSES = 20;

/** What the gate would have done with the steps that it only observed, an agent's unlisted delegates' included. */
export interface TrialRun {
  verdicts: Record<Verdict, number>;
  /** The commonest first, among the newest `stepsRead` steps that would not have been admitted as they were. */
  causes: { count: number; reason: string; latest: StepLine }[];
  stepsRead: number;
  /** Its latest observed step was reported afterwards. A change of mode does nothing for such steps. */
  bypassesGate: boolean;
}

async function trialRunOf(ledger: Ledger, who: { caller: string } | { agent: string }): Promise<TrialRun> {
  const count = (verdict: Verdict): Promise<number> => countSteps(ledger, { ...who, enforced: false, verdict });
  const { rows } = await findSteps(ledger, { ...who, outcome: "realised" }, { limit: MOST_STEPS });
  const [latest] = (await findSteps(ledger, { ...who, enforced: false }, { limit: 1 })).rows;
  const shown = await maskedSteps(ledger, rows);
  const causes = [...groupBy(shown, (step) => JSON.stringify([step.verdict, reviewSubjectOf(step)])).values()]
    .sort((first, second) => second.length - first.length)
    .slice(0, MOST_CAUSES)
    .map((steps) => {
      const step = steps[0]!;
      const { policy } = versionOf(ledger.head.governance, step.version);
      return { count: steps.length, reason: reasonOf(step, policy), latest: stepLineOf(step) };
    });
  return {
    verdicts: {
      admit: await count("admit"),
      redact: await count("redact"),
      escalate: await count("escalate"),
      block: await count("block"),
    },
    causes,
    stepsRead: rows.length,
    bypassesGate: latest !== undefined && latest.source !== "gate",
  };
}
