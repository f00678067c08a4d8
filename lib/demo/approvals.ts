// A coding agent whose approver answers once for a kind of command, and which is now asking about another.
import { DAY } from "../core/governance/motion-index.ts";
import type { Decision } from "../core/records/decision.ts";
import type { Action } from "../core/records/step.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readMotion } from "../services/motions/read-motion.ts";
import { APPROVER, type Cast } from "./cast.ts";
import { Player } from "./player.ts";

const PROJECT = "github.com/example/shop";

export async function playApprovals(
  ledger: Ledger,
  { cast, clock }: { cast: Cast; clock: { now: number } },
): Promise<void> {
  const player = new Player(ledger, cast);
  function act(id: string, action: Action, exception?: string): Promise<Decision> {
    clock.now += 40_000;
    return player.ask({ id, agent: "planner", trajectory: "coupons", action, ...(exception && { exception }) });
  }
  const run = (id: string, command: string, exception?: string): Promise<Decision> =>
    act(id, { type: "shell", command }, exception);

  const goal = "Expired coupons are still accepted at checkout. Fix that, and get the tests passing.";
  await act("task", { type: "task", goal, project: PROJECT, origin: { branch: "fix/expired-coupons" } });

  const tests = await run("tests", "mise test");
  const standing = {
    reach: "project",
    project: PROJECT,
    similar: tests.similar!,
    until: new Date(clock.now + 30 * DAY).toISOString(),
  } as const;
  await cast.vote(ledger, (await readMotion(ledger, tests.motion!)).answer, [APPROVER], { vote: "approve", standing });
  await run("tests-approved", "mise test", tests.motion);
  await run("coupon-tests", "mise test tests/coupons");

  const reset = await run("reset-staging", "mise migrate --reset staging");
  const reason = "Staging is shared. Use your local database.";
  await cast.vote(ledger, (await readMotion(ledger, reset.motion!)).answer, [APPROVER], { vote: "reject", reason });
  await run("all-tests", "mise test");
  await run("reset-local", "mise migrate --reset local");
}
