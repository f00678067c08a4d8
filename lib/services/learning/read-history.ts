import { ruleVersion } from "../../gate/tokens.ts";
import { type Governance, versionOf } from "../../core/governance/state.ts";
import type { History } from "../../authoring/repairs/history.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { DISPOSITIONS, type StepRecord } from "../../core/records/record.ts";
import { ruleActivity } from "../../ledger/projections/queries/counters.ts";
import { listExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { recordsAt } from "../../ledger/projections/queries/paging.ts";
import { findSteps } from "../../ledger/projections/queries/steps.ts";
import { handedBoundaries } from "./handed-boundaries.ts";
import { sampleTrajectories } from "./sample.ts";

/** The newest of each sort. */
const MOST_EXCEPTIONS = 2000;
const MOST_DISPOSITIONS = 1000;

async function exceptionsOf(ledger: Ledger): Promise<History["exceptions"]> {
  const motions = await listExceptions(ledger, { limit: MOST_EXCEPTIONS });
  const statuses = new Map(motions.map(({ step, status }) => [step, status]));
  const steps = await recordsAt<StepRecord>(ledger, [...statuses.keys()]);
  return steps.map((step) => ({ step, status: statuses.get(step.index) ?? "open" }));
}

async function dispositionsOf(ledger: Ledger): Promise<History["dispositions"]> {
  const settled: History["dispositions"][] = [];
  for (const disposition of DISPOSITIONS) {
    const { rows } = await findSteps(ledger, { review: disposition }, { limit: MOST_DISPOSITIONS });
    settled.push(rows.map((step) => ({ step, disposition })));
  }
  return settled.flat();
}

async function firedRulesOf(ledger: Ledger, governance: Governance): Promise<Set<string>> {
  const activity = await ruleActivity(ledger, Object.keys(governance.policy.rules ?? {}));
  const fired = [...activity].filter(
    ([id, { lastIndex }]) => lastIndex > versionOf(governance, ruleVersion(governance, id)).index,
  );
  return new Set(fired.map(([id]) => id));
}

/** It reads projections, which must have caught up. */
export async function readHistory(ledger: Ledger): Promise<History> {
  const trajectories = await sampleTrajectories(ledger);
  const [exceptions, dispositions] = [await exceptionsOf(ledger), await dispositionsOf(ledger)];
  const boundaries = await handedBoundaries(ledger, trajectories);
  // Taken after the steps, so that it holds every version that they name.
  const { governance } = ledger.head;
  const firedRules = await firedRulesOf(ledger, governance);
  return { governance, now: ledger.now, trajectories, exceptions, dispositions, firedRules, boundaries };
}
