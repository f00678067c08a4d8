// Waiting for a person. It polls, so the gate holds nothing for a waiting agent, and any replica or a restarted one serves it.
import { type Decision, hasHappened } from "../core/records/decision.ts";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import type { MotionStatus } from "../core/records/motion.ts";
import { type Duration, DURATION_PATTERN, durationToMilliseconds } from "../core/records/names.ts";
import { quoteRefusal } from "../core/records/refusal.ts";
import { isMotion, type Motion } from "./answers.ts";
import { type Connection, sleep } from "./connection.ts";
import { isStale, readMotion } from "./steps.ts";

export interface Wait {
  /** When to give up, by `Date.now()`. Unlike a timer, that clock runs on while a laptop sleeps. */
  until: number;
  /** Called before each wait begins. */
  onEscalation?: (decision: Decision) => unknown;
  /** Asked after each look at the request. False ends the wait, and leaves an approval unspent. */
  isWanted?: () => boolean;
}

/** A decision, with what became of its request if that closed without an approval. */
export interface Answered extends Decision {
  closed?: Exclude<MotionStatus, "open" | "ratified">;
}

const LONGEST_PAUSE = 2000;
/** Each further round means that an identical call took the approval, or that the action changed meanwhile. */
const MAX_ROUNDS = 6;

export function millisecondsOf(duration: Duration): number {
  if (DURATION_PATTERN.test(duration)) return durationToMilliseconds(duration);
  throw new HoldfastError("invalid", `${JSON.stringify(duration)} is not a duration such as 90s, 30m, 2h or 7d.`);
}

/** Undefined if the gate is away, or slower than `milliseconds`. */
async function look(reading: Promise<Motion>, milliseconds: number): Promise<Motion | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const late = new Promise<undefined>((giveUp) => (timer = setTimeout(() => giveUp(undefined), milliseconds)));
    return await Promise.race([reading, late]);
  } catch (error) {
    if (isHoldfastError(error, "unavailable") || isHoldfastError(error, "busy")) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export function isAnswered({ status, coveredBy }: Motion): boolean {
  return status !== "open" || coveredBy !== undefined;
}

/** Takes back a request that a standing approval has made needless. If that fails, a person is only asked in vain. */
export async function withdrawCovered(connection: Connection, id: string): Promise<void> {
  await look(connection.call(`/api/v1/motions/${id}/withdrawal`, {}, isMotion), LONGEST_PAUSE).catch(() => undefined);
}

/** The motion as it was last seen, when it was answered or the time was up. It looks once even if there is no time. */
export async function awaitMotion(
  connection: Connection,
  id: string,
  { until, isWanted }: Wait,
): Promise<Motion | undefined> {
  let seen: Motion | undefined;
  for (let pause = 100; ; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
    seen =
      (await look(readMotion(connection, id), Math.min(Math.max(until - Date.now(), LONGEST_PAUSE), 60_000))) ?? seen;
    if (isWanted?.() === false) return undefined;
    if ((seen && isAnswered(seen)) || Date.now() >= until) return seen;
    await sleep(Math.min(pause, until - Date.now()));
    // The machine has slept, and the caller's own limit may be near.
    if (Date.now() > until + LONGEST_PAUSE) return seen;
  }
}

/** What ended a request that was not approved, as a sentence. */
export function closingOf({ id, status, refusal }: Motion): string {
  if (status !== "rejected") return `Request ${id} is ${status}.`;
  return `A person rejected request ${id}.${refusal ? ` ${quoteRefusal(refusal)}` : ""}`;
}

/** Asks, waits for a person if it escalates, and asks again once they approve. */
export async function askAndWait(ask: () => Promise<Answered>, connection: Connection, wait: Wait): Promise<Answered> {
  for (let round = 1; ; round++) {
    const decision = await ask();
    const { motion: id, closed } = decision;
    if (id === undefined || closed || hasHappened(decision) || isStale(decision) || round === MAX_ROUNDS)
      return decision;
    await wait.onEscalation?.(decision);
    const motion = await awaitMotion(connection, id, wait);
    if (motion === undefined || !isAnswered(motion)) return decision;
    const { status, refusal } = motion;
    if (status === "ratified" || status === "open" || motion.coveredBy !== undefined) continue;
    return {
      ...decision,
      reason: `${decision.reason} ${closingOf(motion)}`,
      closed: status,
      ...(refusal && { refusal }),
    };
  }
}
