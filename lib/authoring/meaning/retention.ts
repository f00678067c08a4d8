import { durationToMilliseconds } from "../../core/records/names.ts";
import type { Policy, Retention } from "../../core/records/policy.ts";
import { type Change, sayingInto, spelled, type Versions } from "./change.ts";

function lengthOf({ retention }: Policy, term: keyof Retention): number {
  const duration = retention?.[term];
  return duration === undefined ? (term === "min" ? 0 : Infinity) : durationToMilliseconds(duration);
}

/** Would some content that is kept now be past `max` afterwards? */
export function shortensMax({ before, after }: Versions<Policy>): boolean {
  return lengthOf(after, "max") < lengthOf(before, "max");
}

/** Less content may be kept after a change that "widens": more is left to the gate, or to the people who erase. */
export function retentionChanges({ before, after }: Versions<Policy>): Change[] {
  const changes: Change[] = [];
  const say = sayingInto(changes, "retention");
  const [old, next] = [before.retention ?? {}, after.retention ?? {}];
  const insteadOf = (term: keyof Retention): string => (old[term] ? `, instead of ${spelled(old[term])}` : "");
  if (old.max !== next.max) {
    const isShorter = shortensMax({ before, after });
    const sentence = next.max
      ? `The gate erases a trajectory's content for good ${spelled(next.max)} after its last step${insteadOf("max")}, unless a hold covers it.`
      : `The gate no longer erases content by itself. It did so ${spelled(old.max!)} after a trajectory's last step.`;
    say(
      isShorter ? "widens" : "neutral",
      isShorter ? `${sentence} That includes what is already recorded.` : sentence,
      "max",
    );
  }
  if (old.min !== next.min) {
    const longer = lengthOf(after, "min") - lengthOf(before, "min");
    const sentence = next.min
      ? `No motion can erase a trajectory until ${spelled(next.min)} after its last step${insteadOf("min")}.`
      : `A motion can erase a trajectory at any age. It had to wait ${spelled(old.min!)} after the last step.`;
    say(longer === 0 ? "neutral" : longer > 0 ? "narrows" : "widens", sentence, "min");
  }
  return changes;
}
