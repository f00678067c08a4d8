import { setImmediate as nextTurn } from "node:timers/promises";
import type { Work } from "../extract/labels/pace.ts";

/** Runs long work a slice at a time, letting other requests through in between. */
export async function inSlices<Result>(work: Work<Result>): Promise<Result> {
  for (;;) {
    const slice = work.next();
    if (slice.done) return slice.value;
    await nextTurn();
  }
}
