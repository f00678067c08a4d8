import { listedAgentFor } from "../../core/checks/grants.ts";
import { listedAgent, type Roster } from "../../core/checks/listed.ts";
import { rosterAt } from "../../core/governance/state.ts";
import { own } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Fold, foldChain } from "../../ledger/read/fold-chain.ts";
import { maskedContent } from "../privacy/mask-content.ts";

const REQUEST_LIMIT = 2000;

/** Who ran a trajectory: its agent's owner, or else whoever the adapter says, which nothing vouches for. */
export type Runner = { source: "owner"; id: string; name: string } | { source: "adapter"; name: string };

/** Where a trajectory came from, and what it was asked. All of it is masked, and erasure takes the content away. */
export interface Origin {
  runner?: Runner;
  project?: string;
  repository?: string;
  branch?: string;
  client?: string;
  /** The user's latest request, or else the task's goal. */
  request?: string;
}

/** As it stood at the record with index `at`, or else as it stands now. */
export async function readOrigin(ledger: Ledger, trajectory: string, at = Infinity): Promise<Origin> {
  return originOf(ledger, await foldChain(ledger, trajectory), at);
}

async function originOf(ledger: Ledger, { trajectory, steps }: Fold, at: number): Promise<Origin> {
  const task = trajectory.task?.step ?? steps.find(({ effect, index }) => effect.type === "task" && index <= at);
  if (!task) return {};
  const content = await maskedContent(ledger, task, { limit: REQUEST_LIMIT });
  const action = content.state === "shown" && content.action.type === "task" ? content.action : undefined;
  const { user, ...origin } = action?.origin ?? {};
  const roster = rosterAt(ledger.head.governance, task);
  const runner = ownerOf(roster, task.caller ?? listedAgentFor(roster, trajectory, task));
  return {
    ...origin,
    runner: runner ?? (user === undefined ? undefined : { source: "adapter", name: user }),
    project: action?.project ?? task.terms?.project,
    request: action?.goal,
  };
}

function ownerOf(roster: Roster, agent: StepRecord["caller"]): Runner | undefined {
  const { policy } = roster;
  const id = listedAgent(roster, agent)?.owner;
  if (id === undefined) return undefined;
  return { source: "owner", id, name: own(policy.authorities, id)?.name || own(policy.people, id)?.name || id };
}
