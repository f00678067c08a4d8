import { HoldfastError } from "../../core/records/errors.ts";
import type { Duration } from "../../core/records/names.ts";
import { millisecondsOf } from "../await-answer.ts";

/** After this long the hook gives up and denies. */
export const DEFAULT_SECONDS = 20;
export const MAX_SECONDS = 50;

/** The same for the events that only tell of the conversation. Codex gives its last hook three seconds at most. */
export const NOTE_SECONDS = new Map([
  ["UserPromptSubmit", 8],
  ["SessionEnd", 2.5],
]);

/** After this long the client would give up on the hook and let the call through, so it must never come first. */
export const CLIENT_SECONDS = 120;
/**
 * The same for a hook that waits for a person. It is 23 days, about the most that a client's timer holds, because that
 * timer may run on while a laptop sleeps. The hook ends by itself.
 */
export const WAITING_CLIENT_SECONDS = 2_000_000;

export const DEFAULT_WAIT = "10m";
const LONGEST_WAIT = "7d";

export function waitMilliseconds(wait: Duration): number {
  const milliseconds = millisecondsOf(wait === "0" ? "0s" : wait);
  if (milliseconds <= millisecondsOf(LONGEST_WAIT)) return milliseconds;
  throw new HoldfastError("invalid", `The wait for a person can be at most ${LONGEST_WAIT}.`);
}

/** How long to wait for a person. The environment overrides the settings, as for a run that nobody attends. */
export function chosenWait(configured: Duration): number {
  const { HOLDFAST_WAIT } = process.env;
  try {
    return waitMilliseconds(HOLDFAST_WAIT || configured);
  } catch (error) {
    throw new HoldfastError("invalid", `${HOLDFAST_WAIT ? "HOLDFAST_WAIT" : "--wait"}: ${(error as Error).message}`);
  }
}
