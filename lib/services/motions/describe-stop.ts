// The dashboard and the command line say the same about a stop. Safe in the browser.
import type { RevocationTarget, StopTarget } from "../../core/records/motion.ts";
import type { MotionAnswer } from "./locate-motion.ts";
import type { Hold, StopState } from "./read-stop-state.ts";

const MOST_NAMED = 10;

type Stop = Pick<MotionAnswer, "status" | "expires">;

export function nameOfTarget(target: RevocationTarget): string {
  if ("agent" in target) return `agent ${target.agent}`;
  if ("rule" in target) return `rule ${target.rule}`;
  return "grant" in target ? `grant ${target.grant} of trajectory ${target.trajectory}` : "every agent and grant";
}

/** Only a stop that has had an approval lacks a deadline. */
export function isInForce({ status, expires }: Stop): boolean {
  return status === "open" && expires === undefined;
}

function holdSentence({ status, target, motion }: Hold): string {
  if (status === "suspended") return `Stop ${motion} still suspends ${nameOfTarget(target)}.`;
  return `${motion ? `Motion ${motion} revoked` : "Another motion revoked"} ${nameOfTarget(target)}.`;
}

export function holdSentences({ holds }: StopState): string[] {
  const more = holds.length - MOST_NAMED;
  const named = holds.slice(0, MOST_NAMED).map(holdSentence);
  return more > 0 ? [...named, `Other stops and revocations that still hold: ${more}.`] : named;
}

/** Says what effect the rejections of a stop have had. */
export function rejectionSentences(stop: Stop, target: StopTarget, state: StopState): string[] {
  const own = stop.expires === undefined ? "This stop is lifted" : "This stop never took effect";
  if (state.holds.length === 0) return [`${own}.`];
  const isWhole = !("all" in target) || state.holds.some((hold) => "all" in hold.target);
  const stays = isWhole ? `${nameOfTarget(target)} stays stopped` : "some of what it covered stays stopped";
  return [`${own}, but ${stays}.`, ...holdSentences(state)];
}

/** Undefined if the gate is asked by all that the stop covers, as far as the ledger shows. */
export function observedSentence({ observed }: Pick<StopState, "observed">): string | undefined {
  if (observed.length === 0) return undefined;
  const more = observed.length - MOST_NAMED;
  const names = observed.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
  return observed.length === 1
    ? `${names} is only observed, so this does NOT hold it up. Its steps still happen, and are recorded as violations. Stop it where it runs.`
    : `${names} are only observed, so this does NOT hold them up. Their steps still happen, and are recorded as violations. Stop them where they run.`;
}

/** Whether the gate holds up anything that the stop covers. */
export function isStoppable(target: StopTarget, { observed }: Pick<StopState, "observed">): boolean {
  return "all" in target || observed.length === 0;
}
