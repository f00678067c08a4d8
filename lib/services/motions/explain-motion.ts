import { counted, listed } from "../../authoring/meaning/change.ts";
import { policyAfter } from "../../core/governance/motions.ts";
import { type DiffHunk, policyDiff } from "../../authoring/diff.ts";
import { type Change, describeChange, type Direction, type Meaning, overall } from "../../authoring/meaning/meaning.ts";
import type { SideEffects } from "../../core/governance/state.ts";
import { ENROLLED_ID } from "../../core/records/enrolment.ts";
import type { MotionBody, RecoveryBody, RevocationTarget } from "../../core/records/motion.ts";
import type { Policy } from "../../core/records/policy.ts";
import { nameOfTarget } from "./describe-stop.ts";
import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";

/** What a motion does, before anybody's argument for it. */
export interface Consequences {
  meaning: Meaning;
  diff: DiffHunk[];
}

/** The policy that a motion is read against, and what it does there to revocations and stops. */
export interface Basis {
  policy: Policy;
  sideEffects?: SideEffects;
  /** While it is open: the standing approvals for a project that it would end. */
  ends?: string[];
  /** For a limited reader: the part of a policy that they see. */
  seen?: (policy: Policy) => Policy;
}

export function consequencesOf(body: MotionBody, basis: Basis): Consequences {
  const versions = versionsOf(body, basis);
  return { meaning: meaningOf(body, basis), diff: versions ? policyDiff(...versions) : [] };
}

function versionsOf(body: MotionBody, { policy, seen }: Basis): [before: Policy, after: Policy] | undefined {
  const after = policyAfter(policy, body);
  return after && (seen ? [seen(policy), seen(after)] : [policy, after]);
}

export function meaningOf(body: MotionBody, basis: Basis): Meaning {
  const { sideEffects, ends = [] } = basis;
  const versions = versionsOf(body, basis);
  if (versions) {
    const { direction, changes } = withSideEffects(describeChange(...versions, basis.seen !== undefined), sideEffects);
    return { direction, changes: ends.length === 0 ? changes : [...changes, endingOf(ends)] };
  }
  if (body.kind === "revocation") return saying("narrows", stopSentences(body.target));
  if (body.kind === "recovery") return saying("widens", recoverySentences(body));
  if (body.kind === "release") {
    return saying("widens", [
      `Hold ${body.hold} ends, and no longer keeps anything from being erased.`,
      "What it covered and is past the policy's retention is erased at once, unless another hold covers it.",
      "An erasure that it stopped still needs its deciding vote.",
    ]);
  }
  if (body.kind !== "erasure") return saying("unknown", []);
  if ("subject" in body) {
    return saying("narrows", [
      `The content of every trajectory of subject ${body.subject.slice(0, 8)} is deleted for good: messages, files, arguments and label values.`,
      NOTES_GO,
      "It also takes any trajectory that opens before the deciding vote. They all end, with their grants and memory entries.",
      "Nothing leads from the person's reference to these records any more. A later task for them starts afresh.",
    ]);
  }
  return saying("narrows", [
    `The content of trajectory ${body.trajectory} is deleted for good: messages, files, arguments and label values.`,
    NOTES_GO,
    "The trajectory ends, with its grants and memory entries.",
  ]);
}

const NOTES_GO =
  "Notes on that content alone are deleted too. A note that is also on other trajectories stays until the last of them is erased, unless it quotes an erased value.";

const MOST_NAMED = 10;

function firstOf(ids: string[]): string[] {
  return ids.length > MOST_NAMED ? [...ids.slice(0, MOST_NAMED), `${ids.length - MOST_NAMED} more`] : ids;
}

function endingOf(ids: string[]): Change {
  const sentence = `It ends ${counted(ids.length, "standing approval")} for a project (${listed(firstOf(ids))}), so agents will ask again.`;
  return { path: [], direction: "neutral", sentence };
}

function stopSentences(target: RevocationTarget): string[] {
  const timing = "The first approval suspends it at once. A quorum makes that lasting, and a rejection lifts it.";
  if ("agent" in target) return [`Agent ${target.agent} loses its grants, and so does all it delegated to.`, timing];
  if ("grant" in target) {
    return [
      `Grant ${target.grant} of trajectory ${target.trajectory} stops working, and so does every grant delegated from it.`,
      timing,
    ];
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

/** No diff shows who returns, who does not, or which stop becomes final, so these sentences come first. */
export function sideEffectChanges(sideEffects: SideEffects): Change[] {
  const { returned, stillStopped, stillRevoked, finalStops, reopensEnrolment } = sideEffects;
  const returns = returned.map((agent): Change => {
    const sentence = stillStopped.includes(agent)
      ? `Agent ${agent} is no longer revoked, but a stop still holds it.`
      : ENROLLED_ID.test(agent)
        ? `Agent ${agent} is no longer revoked, and no longer keeps its person from enrolling. It may act again, unless it has ended.`
        : `Agent ${agent}, which was revoked, may act again.`;
    return { path: ["agents", agent], direction: "widens", sentence };
  });
  const remains = stillRevoked.map((agent): Change => {
    const sentence = `Agent ${agent} stays revoked. Only an amendment whose entry for it is {}, proposed after it was revoked, brings it back.`;
    return { path: ["agents", agent], direction: "neutral", sentence };
  });
  const stops = finalStops.map(({ motion, target }): Change => {
    const sentence = `Stop ${motion} has its quorum with this change, and so revokes ${nameOfTarget(target)}.`;
    return { path: ["ratification"], direction: "narrows", sentence };
  });
  const sentence = "Enrolment, which closed when everything was revoked, opens again.";
  const reopening: Change[] = reopensEnrolment ? [{ path: ["enrolment"], direction: "widens", sentence }] : [];
  return [...returns, ...reopening, ...remains, ...stops];
}

export function withSideEffects(meaning: Meaning, sideEffects: SideEffects | undefined): Meaning {
  const changes = [...(sideEffects ? sideEffectChanges(sideEffects) : []), ...meaning.changes];
  return { direction: overall(changes), changes };
}

/** Made from the body alone, which is what a vote signs. */
export function recoverySentences(body: RecoveryBody): string[] {
  const ends = [
    "Every grant made so far ends, so agents must open new tasks.",
    "Every other open motion is superseded, save stops that are in force.",
  ];
  if (body.cause === "clock") {
    return [
      `The gate admits steps again, and the ledger's time goes back to ${body.time}. Approve only if that was the true time when this was proposed.`,
      "Records made by the wrong clock keep their dates.",
      ...ends,
    ];
  }
  const { size } = parseCheckpoint(body.checkpoint);
  return [
    `The gate admits steps again, although the database lacks some of the ${size} records that the gate had signed.`,
    ...body.revoke.map(
      (agent) => `Agent ${agent}, which was stopped, revoked or removed in the lost records, is revoked.`,
    ),
    ...(body.end ?? []).map(
      (agent) =>
        `Agent ${agent}, which ended or replaced its credential in the lost records, ends. Its laptop can log in again.`,
    ),
    ...undoneSentences(body),
    ...ends,
  ];
}

function undoneSentences({ undone }: RecoveryBody & { cause: "rollback" }): string[] {
  if (!undone) {
    return [
      "The gate cannot tell what the lost records held. An agent that was stopped or revoked in them can act again, and their amendments and holds stay undone, as does any erasure that the data folder did not know of. Make each again before you approve this.",
    ];
  }
  const { version, erased } = undone;
  return [
    version &&
      `Version ${version} of the policy was lost, with any change of rules, people or keys that led to it. Ratify those again before you approve this.`,
    erased.length > 0 && `The erasure of ${listed(firstOf(erased))} was lost, and the gate has made it again.`,
  ].filter((sentence) => typeof sentence === "string");
}
