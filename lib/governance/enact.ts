import { canonicalJson } from "../crypto/canonical.ts";
import { grantKey } from "../kernel/lapse.ts";
import type { Revocations } from "../kernel/state.ts";
import { compileRules } from "../policy/rules.ts";
import { isJsonObject, own } from "../records/json.ts";
import type { MotionBody, RecoveryBody } from "../records/motion.ts";
import { type Policy, RULE_SECTIONS } from "../records/policy.ts";
import type { Place } from "../records/record.ts";
import { closeMotion, policyAfter } from "./motions.ts";
import type { Governance, Motion, PolicyVersion } from "./state.ts";
import { tallyOf } from "./tally.ts";

export type Enactment = Pick<PolicyVersion, "motion" | "ratifiedBy"> & { body: MotionBody; place: Place };

/** Gives a ratified motion its effect. */
export function enact(governance: Governance, enactment: Enactment): Governance {
  if (enactment.body.kind === "recovery") return recover(governance, enactment.body, enactment.place);
  const policy = policyAfter(governance.policy, enactment.body);
  const revocations = revocationsAfter(governance, policy, enactment);
  return { ...(policy ? succeedPolicy(governance, policy, enactment) : governance), revocations };
}

/**
 * Nobody knows which uses were spent in lost records, or how long a grant made by a wrong clock should last, so every
 * earlier grant ends. Nor which open motions were rejected there or had expired, so only stops in force outlive it.
 */
function recover(before: Governance, body: RecoveryBody, place: Place): Governance {
  let after: Governance = {
    ...before,
    motions: supersede(before, place, ({ suspends }) => !suspends, body.cause === "clock" ? body.time : place.time),
    revocations: { ...before.revocations, allBefore: place.index },
    recoveries: [...before.recoveries, { index: place.index, body }],
  };
  for (const agent of body.cause === "rollback" ? body.revoke : []) {
    after = enact(after, { body: { kind: "revocation", target: { agent } }, place, ratifiedBy: [] });
  }
  return after;
}

/** The motions, with each that is open at `time` and `isOutdated` closed. */
export function supersede(
  { motions, policy }: Governance,
  place: Place,
  isOutdated: (motion: Motion) => boolean,
  time: string = place.time,
): Governance["motions"] {
  const after = new Map(motions);
  for (const [id, motion] of motions) {
    const isOpen = !motion.closed && tallyOf(motion, policy, Date.parse(time)).status === "open";
    if (isOpen && isOutdated(motion)) after.set(id, closeMotion(motion, policy, "superseded", place));
  }
  return after;
}

function isSame(left: unknown, right: unknown): boolean {
  return canonicalJson(left ?? {}) === canonicalJson(right ?? {});
}

function succeedPolicy(before: Governance, policy: Policy, { place, motion, ratifiedBy }: Enactment): Governance {
  const version = before.version + 1;
  const keepsRules = RULE_SECTIONS.every((section) => isSame(before.policy[section], policy[section]));
  const rulesVersion = keepsRules ? before.rulesVersion : version;
  const gateKey = policy.gate?.key ?? before.gateKey;
  const motions = supersede(before, place, (other) => isOutdated(other, before.policy, policy));
  const { index, time } = place;
  return {
    ...before,
    policy,
    version,
    rulesVersion,
    gateKey,
    rules: keepsRules ? before.rules : compileRules(policy.rules ?? {}),
    motions,
    history: [...before.history, { version, rulesVersion, index, time, policy, gateKey, motion, ratifiedBy }],
  };
}

/** Votes were given for a change to one text. They must not carry over to another. */
function isOutdated({ record: { body } }: Motion, before: Policy, after: Policy): boolean {
  if (body.kind !== "revocation" || !("rule" in body.target)) return body.kind === "amendment";
  return !isSame(own(before.rules, body.target.rule), own(after.rules, body.target.rule));
}

function revocationsAfter(before: Governance, after: Policy | undefined, { body, place }: Enactment): Revocations {
  const { revocations } = before;
  const listed = Object.keys(before.policy.agents ?? {});
  const lapsing = (agents: string[]): Map<string, number> =>
    new Map([...revocations.grantsBefore, ...agents.map((agent) => [agent, place.index] as const)]);

  if (body.kind === "erasure") return { ...revocations, erased: new Set([...revocations.erased, body.trajectory]) };
  if (body.kind === "amendment") {
    const named = isJsonObject(body.patch.agents) ? body.patch.agents : {};
    return {
      ...revocations,
      agents: new Set([...revocations.agents].filter((agent) => !own(named, agent))),
      // A removed agent must not carry on as an unlisted one, free of its role.
      grantsBefore: lapsing(listed.filter((agent) => !own(after?.agents, agent))),
    };
  }
  if (body.kind !== "revocation") return revocations;
  const { target } = body;
  if ("all" in target)
    return { ...revocations, agents: new Set([...revocations.agents, ...listed]), allBefore: place.index };
  if ("agent" in target) {
    return {
      ...revocations,
      agents: new Set([...revocations.agents, target.agent]),
      grantsBefore: lapsing([target.agent]),
    };
  }
  if ("rule" in target) return revocations;
  return { ...revocations, grants: new Set([...revocations.grants, grantKey(target.trajectory, target.grant)]) };
}
