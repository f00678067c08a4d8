import { hasLostWords, WORDS_LOST } from "../../authoring/check-motion.ts";
import { policyAfter } from "../../core/governance/motions.ts";
import { stopTargetOf } from "../../core/governance/stops.ts";
import { policyDiff } from "../../authoring/diff.ts";
import type { Direction } from "../../authoring/meaning/meaning.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import type { MotionAnswer } from "../../services/motions/locate-motion.ts";
import { meaningOf, recoverySentences, sideEffectChanges } from "../../services/motions/explain-motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import {
  holdSentences,
  nameOfTarget,
  observedSentence,
  rejectionSentences,
} from "../../services/motions/describe-stop.ts";
import { dueSentence, obstacleSentences } from "../../services/retention/words.ts";
import { erasureSentences } from "../../services/subjects/words.ts";
import { oneLine } from "../output.ts";
import { escalatedLines } from "./describe-action.ts";
import { extentLines } from "./describe-extent.ts";
import type { MotionClient } from "./motion-client.ts";

export const DIRECTIONS: Record<Direction, string> = {
  widens: "It WIDENS authority.",
  narrows: "It narrows authority.",
  both: "It WIDENS authority in some ways, and narrows it in others.",
  neutral: "It changes no authority.",
  unknown: "Holdfast cannot tell whether it widens or narrows authority.",
};
const SIGNS = { same: " ", added: "+", removed: "-" };

/** A longer patch fills the screen, and says no more than its diff. */
const LONGEST_PATCH = 1000;

function effectOf(body: MotionBody, hasDiff: boolean): string {
  switch (body.kind) {
    case "amendment": {
      const patch = JSON.stringify(body.patch);
      return hasDiff && patch.length > LONGEST_PATCH
        ? "Amends the policy as shown below."
        : `Amends the policy with this patch: ${patch}`;
    }
    case "revocation":
      return `Revokes ${nameOfTarget(body.target)}.`;
    case "exception":
      return `Admits once the action that ${body.agent} asked for in step ${body.step} of trajectory ${body.trajectory}. A listed agent and its helpers share an exception.`;
    case "erasure":
      return "trajectory" in body
        ? `Erases the content of trajectory ${body.trajectory} for good, and ends it.`
        : `Erases the content of every trajectory of subject ${body.subject} for good, and ends them.`;
    case "release":
      return `Releases hold ${body.hold}, so that what it covers can be erased again.`;
    case "recovery":
      return `Ends the gate's halt, which a ${body.cause === "clock" ? "wrong clock" : "rollback"} caused.`;
  }
}

export function standingOf({ id, status, approvals, needed }: MotionAnswer): string {
  return oneLine(`Motion ${id} is ${status}, with ${approvals} of ${needed} approvals.`);
}

/** How a motion stands and, for a stop, how its target does. */
export function outcomeLines(motion: FullAnswer): string[] {
  const [target, { stop }] = [stopTargetOf(motion.body), motion];
  if (motion.kind === "erasure" && motion.status === "ratified") {
    return [standingOf(motion), oneLine(`Get its receipt with: holdfast receipt ${motion.id} --out FILE`)];
  }
  if (!target || !stop) return [standingOf(motion)];
  if (motion.status === "rejected")
    return [standingOf(motion), ...rejectionSentences(motion, target, stop).map(oneLine)];
  const observed = observedSentence(stop);
  return [standingOf(motion), ...holdSentences(stop), ...(observed ? [observed] : [])].map(oneLine);
}

/** A motion for a terminal. Each line is escaped, so that the proposer's words cannot pass for ours. */
export function describeMotion(session: MotionClient, motion: FullAnswer): string {
  const { id, body, proposer, version, title, reason, cites = [], sideEffects } = motion;
  const by = "agent" in proposer ? `the agent ${proposer.agent}` : proposer.person;
  // A motion that is still open is ratified onto the policy in force, whichever version it was made on.
  const after = motion.status === "open" || version === session.version ? policyAfter(session.policy, body) : undefined;
  const lines = [`Motion ${id}, proposed by ${by} on policy version ${version}`, effectOf(body, after !== undefined)];
  if (motion.escalated) lines.push("");
  for (const line of motion.escalated ? escalatedLines(motion.escalated) : []) lines.push(line);
  if (after) {
    const { direction, changes } = meaningOf(body, { policy: session.policy, sideEffects });
    lines.push("", DIRECTIONS[direction], ...changes.map(({ sentence }) => `  * ${sentence}`));
    for (const hunk of policyDiff(session.policy, after)) {
      const heading = hunk.under.length > 0 ? [`@ ${hunk.under.join(" > ")}`] : [];
      lines.push("", ...heading, ...hunk.lines.map(({ kind, text }) => `${SIGNS[kind]} ${text}`));
    }
  } else if (sideEffects) lines.push(...sideEffectChanges(sideEffects).map(({ sentence }) => `  * ${sentence}`));
  if (body.kind === "recovery") lines.push("", ...recoverySentences(body).map((sentence) => `  * ${sentence}`));
  if (motion.erases)
    lines.push("", ...extentLines(motion.erases, erasureSentences(motion.erases, motion.status === "ratified")));
  if (motion.obstacles) {
    const why = obstacleSentences(motion.obstacles).map((sentence) => `  * ${sentence}`);
    lines.push("", "It CANNOT be ratified now, and the vote that would ratify it is refused.", ...why);
  }
  if (motion.erasesAtOnce) lines.push("", dueSentence(motion.erasesAtOnce));
  if (title !== undefined)
    lines.push("", "In the proposer's words:", ...[title, ...(reason ?? "").split("\n")].map((line) => `  > ${line}`));
  if (hasLostWords(motion)) lines.push("", WORDS_LOST);
  for (const { trajectory, step } of cites) lines.push(`  > cites step ${step} of trajectory ${trajectory}`);
  lines.push("", `Ledger: ${session.ledger}`, `Digest: ${motion.digest}`);
  return [...lines.map(oneLine), ...outcomeLines(motion)].join("\n");
}
