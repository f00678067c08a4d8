import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import type { Scope } from "../../core/records/scope.ts";
import { findRecords } from "../../ledger/projections/queries/oversight.ts";
import { type KeyView, keyViewOf } from "./keys.ts";
import { type AgentRow, agentRows } from "./list-agents.ts";
import { type LiveGrants, liveGrantsOf } from "./live-grants.ts";
import { type TrialRun, trialRunOf } from "./trial-run.ts";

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
    row?.listing || row?.activity || live?.grants.length || ledger.head.governance.revocations.agents.has(id);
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
    trial: await trialRunOf(ledger, listing ? { caller: id } : { agent: id }),
  };
}
