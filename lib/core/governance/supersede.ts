import { canonicalJson } from "../crypto/canonical.ts";
import { keyIdentity } from "../crypto/keys.ts";
import { own, isJsonObject } from "../records/json.ts";
import type { MotionBody } from "../records/motion.ts";
import { PersistentSet } from "../records/persistent.ts";
import type { Policy, Agent } from "../records/policy.ts";
import type { Place } from "../records/record.ts";
import { LIMITS } from "../records/schemas/parts.ts";
import { addsOneKey } from "./added-key.ts";
import { closeMotion } from "./motions.ts";
import type { Governance, Motion } from "./state.ts";
import { tallyOf } from "./tally.ts";

const SECTIONS = ["agents", "people"] as const;

export function isSame(left: unknown, right: unknown): boolean {
  return canonicalJson(left ?? {}) === canonicalJson(right ?? {});
}

function isOpen(motion: Motion, policy: Policy, time: string): boolean {
  return !motion.closed && tallyOf(motion, policy, Date.parse(time)).status === "open";
}

/** For a halt or a recovery, which are rare enough to read every motion. It closes those open at `time`. */
export function supersede(
  { motions, policy }: Governance,
  place: Place,
  isOutdated: (motion: Motion) => boolean,
  time: string = place.time,
): Governance["motions"] {
  let after = motions;
  for (const [id, motion] of motions) {
    if (isOutdated(motion) && isOpen(motion, policy, time)) {
      after = after.with(id, closeMotion(motion, policy, "superseded", place));
    }
  }
  return after;
}

/** Votes were given for a change to one text. They must not carry over to another. */
export function supersedeByVersion(
  before: Governance,
  { body, policy, place }: { body: MotionBody; policy: Policy; place: Place },
): Pick<Governance, "motions" | "motionIndex"> {
  const options = { withKeys: before.semantics.invitations };
  const addition = before.semantics.additionsCoexist ? takenByAddition(before.policy, body, options) : undefined;
  const [taken, hasRoom] = [new Set(addition), roomIn(policy)];
  function survives({ body: other }: Motion["record"]): boolean {
    if (other.kind === "revocation" && "rule" in other.target) {
      return isSame(own(before.policy.rules, other.target.rule), own(policy.rules, other.target.rule));
    }
    const wanted = addition && takenByAddition(before.policy, other, options);
    return wanted !== undefined && !wanted.some((one) => taken.has(one)) && hasRoom(other);
  }

  let { motions } = before;
  let onPolicy = PersistentSet.empty;
  for (const id of before.motionIndex.onPolicy) {
    const motion = motions.get(id)!;
    // What has expired stays so: a recovery that sets the time back supersedes all that would be open again.
    if (!isOpen(motion, before.policy, place.time)) continue;
    if (survives(motion.record)) onPolicy = onPolicy.with(id);
    else motions = motions.with(id, closeMotion(motion, before.policy, "superseded", place));
  }
  return { motions, motionIndex: { ...before.motionIndex, onPolicy } };
}

/**
 * The ids, keys and tokens that an amendment takes, if all that it does is to add entries to `agents` or `people`,
 * or, `withKeys`, a key to a person. Two such amendments that are valid apart are valid together, unless both take the
 * same thing or there is no room.
 */
export function takenByAddition(policy: Policy, body: MotionBody, { withKeys = false } = {}): string[] | undefined {
  if (body.kind !== "amendment") return undefined;
  const taken: string[] = [];
  for (const [section, entries] of Object.entries(body.patch)) {
    if ((section !== "agents" && section !== "people") || !isJsonObject(entries)) return undefined;
    for (const [id, entry] of Object.entries(entries)) {
      const isNew = isJsonObject(entry) && own<unknown>(policy[section], id) === undefined;
      if (!isNew && !(withKeys && section === "people" && addsOneKey(policy, id, entry))) return undefined;
      const { keys, tokens } = entry as Partial<Agent>;
      taken.push(`${section} ${id}`, ...(keys ?? []).map(keyIdentity), ...(tokens ?? []));
    }
  }
  return taken.length > 0 ? taken : undefined;
}

/** Tells whether an addition fits into this policy's tables. */
function roomIn(policy: Policy): (addition: MotionBody) => boolean {
  const count = (table: unknown): number => (isJsonObject(table) ? Object.keys(table).length : 0);
  const room = SECTIONS.map((section) => LIMITS.table - count(policy[section]));
  return (body) =>
    body.kind === "amendment" && SECTIONS.every((section, at) => count(body.patch[section]) <= room[at]!);
}
