import type { TimerOptions } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";

/** A background job's wait. Stopping the job ends it early, which is no failure. */
export function pause(milliseconds: number, options: TimerOptions): Promise<void> {
  return sleep(milliseconds, undefined, options).catch(() => undefined);
}
