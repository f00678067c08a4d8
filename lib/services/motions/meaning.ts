import { policyAfter } from "../../core/governance/motions.ts";
import type { SideEffects } from "../../core/governance/side-effects.ts";
import { type DiffHunk, policyDiff } from "../../authoring/diff.ts";
import { type Change, describeChange, type Direction, type Meaning } from "../../authoring/meaning/meaning.ts";
import type { MotionBody, RevocationTarget } from "../../core/records/motion.ts";
import type { Policy } from "../../core/records/policy.ts";
import { recoverySentences } from "./recovery-meaning.ts";
import { withSideEffects } from "./side-effect-changes.ts";

/** What a motion does, before anybody's argument for it. */
export interface Consequences {
  meaning: Meaning;
  diff: DiffHunk[];
}

/** The policy that a motion is read against, and what it does there to revocations and stops. */
export interface Basis {
  policy: Policy;
  sideEffects?: SideEffects;
}

export function consequencesOf(body: MotionBody, basis: Basis): Consequences {
  const after = policyAfter(basis.policy, body);
  return { meaning: meaningOf(body, basis), diff: after ? policyDiff(basis.policy, after) : [] };
}

export function meaningOf(body: MotionBody, { policy, sideEffects }: Basis): Meaning {
  const after = policyAfter(policy, body);
  if (after) return withSideEffects(describeChange(policy, after), sideEffects);
  if (body.kind === "revocation") return saying("narrows", stopSentences(body.target));
  if (body.kind === "exception") {
    return saying("widens", [
      `Agent ${body.agent} may do this one action, once, in trajectory ${body.trajectory}. No rule changes.`,
    ]);
  }
  if (body.kind === "recovery") return saying("widens", recoverySentences(body));
  if (body.kind !== "erasure") return saying("unknown", []);
  return saying("narrows", [
    `The content of trajectory ${body.trajectory} is deleted for good: messages, files, arguments, label values and notes.`,
    "The trajectory ends, with its grants and memory entries.",
  ]);
}

function stopSentences(target: RevocationTarget): string[] {
  const timing = "The first approval suspends it at once. A quorum makes that lasting, and a rejection lifts it.";
  if ("agent" in target) return [`Agent ${target.agent} loses its grants, and so does all it delegated to.`, timing];
  if ("grant" in target) {
    return [`Grant ${target.grant} of trajectory ${target.trajectory} lapses, with every grant below it.`, timing];
  }
  return [
    "Every agent is revoked and every grant lapses. Each agent then has to be brought back by amendment.",
    timing,
  ];
}

function saying(direction: Direction, sentences: string[]): Meaning {
  const changes = sentences.map((sentence, at): Change => ({
    path: [],
    sentence,
    direction: at === 0 ? direction : "neutral",
  }));
  return { direction, changes };
}
