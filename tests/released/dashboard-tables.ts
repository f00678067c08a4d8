import { listSteps, listTrajectories } from "../../lib/services/review/list-activity.ts";
import { reviewQueue } from "../../lib/services/review/read-queue.ts";
import { openExceptions } from "../../lib/ledger/projections/queries/exceptions.ts";

const pick = (rows, names) => rows.map((row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null])));

/** What the dashboard lists, without the wording, which may change. */
export async function readDashboardTables(ledger) {
  const steps = async (filter) => pick((await listSteps(ledger, filter)).rows, ["index", "agent", "verdict"]);
  return {
    steps: await steps({}),
    blocked: await steps({ verdict: "block" }),
    found: await steps({ q: "pay" }),
    trajectories: pick((await listTrajectories(ledger, {})).rows, ["id", "index", "steps", "goal"]),
    review: pick((await reviewQueue(ledger)).groups, ["kind", "open"]),
    exceptions: pick(await openExceptions(ledger), ["id", "agent"]),
  };
}
