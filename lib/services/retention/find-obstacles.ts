// What stands in the way of an erasure: for its proposal, its page and its deciding vote.
import { isErased } from "../../core/checks/lapse.ts";
import { subjectToErase } from "../../core/governance/erasure.ts";
import { keptOf, obstaclesTo } from "../../core/governance/retention.ts";
import type { Governance } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import type { LoadedTrajectory } from "../../ledger/cache/loaded-trajectory.ts";
import { believedTime, hasJumped, readTrustedTime } from "../../ledger/integrity/trusted-time.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import { RetryTransaction } from "../../ledger/write/draft.ts";
import { trajectoriesToErase } from "../subjects/find-subject.ts";
import { type ErasureObstacles, obstacleSentences } from "./words.ts";

const AT_ONCE = 25;

/** Ask it while staging, when nothing can change any more. It gives undefined if the way is clear. */
export type ObstacleFinder = (at: { governance: Governance; time: number }) => ErasureObstacles | undefined;

/** Loads what the answer depends on. `erases` is the list of a subject's trajectories, where the caller has one. */
export async function loadObstacles(
  ledger: Ledger,
  attempt: Attempt,
  { body, erases }: { body: MotionBody; erases?: string[] },
): Promise<ObstacleFinder> {
  if (body.kind !== "erasure") return () => undefined;
  const { policy, holds } = attempt.governance;
  const loaded: LoadedTrajectory[] = [];
  if (policy.retention?.min !== undefined || holds.standing.size > 0) {
    const ids = erases ?? (await trajectoriesToErase(attempt.store, body, attempt.committedSize));
    for (let from = 0; from < ids.length; from += AT_ONCE) {
      loaded.push(...(await Promise.all(ids.slice(from, from + AT_ONCE).map((id) => attempt.peek(id)))));
    }
  }
  const trusted = policy.retention?.min === undefined ? Infinity : await readTrustedTime(ledger);
  return ({ governance, time }) => {
    if (governance.holds !== holds || loaded.some(({ isDirty }) => isDirty)) throw new RetryTransaction();
    const trajectories = loaded.flatMap(({ trajectory }) =>
      isErased(governance, trajectory) ? [] : (keptOf(trajectory) ?? []),
    );
    const found = obstaclesTo(governance, { trajectories, subject: subjectToErase(body) }, believedTime(trusted, time));
    if (found.holds.length === 0 && found.until === undefined) return undefined;
    const young = found.until && {
      min: governance.policy.retention!.min!,
      until: new Date(found.until).toISOString(),
      ...(hasJumped(trusted, time) && found.until <= time && { awaitsDate: true as const }),
    };
    return defined({ holds: found.holds.map(({ id }) => id), young: young || undefined });
  };
}

export function readObstacles(ledger: Ledger, body: MotionBody): Promise<ErasureObstacles | undefined> {
  return ledger.transact(async (attempt) => {
    const find = await loadObstacles(ledger, attempt, { body });
    return find({ governance: attempt.governance, time: attempt.now });
  });
}

/** A hold may be released while the motion is open, so it stops only the deciding vote. */
export function assertMayPropose(obstacles: ErasureObstacles | undefined): void {
  if (obstacles?.young) throw refusal(obstacles, "Nothing was proposed.");
}

export function assertMayRatify(obstacles: ErasureObstacles | undefined): void {
  if (obstacles) throw refusal(obstacles, "This vote would ratify it, so it was not recorded, and can be cast again.");
}

function refusal(obstacles: ErasureObstacles, outcome: string): HoldfastError {
  return new HoldfastError("conflict", [...obstacleSentences(obstacles), outcome].join(" "), { obstacles });
}
