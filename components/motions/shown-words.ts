import type { MotionText } from "../../lib/core/records/motion.ts";
import type { MotionView } from "../../lib/services/motions/view-motion.ts";

/** The proposer's words as a motion's page has them. Undefined where it shows none. */
export function shownWords({ title, reason, cites }: MotionView): MotionText | undefined {
  if (reason === undefined) return undefined;
  // A step that exists is shown and linked by its own ids.
  const cited = cites.map(({ trajectory, id, step }) => ({
    trajectory: step?.trajectory ?? trajectory,
    step: step?.id ?? id,
  }));
  return { title, reason, cites: cited };
}
