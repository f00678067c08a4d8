import { type Decision, VERDICTS } from "../core/records/decision.ts";
import type { CredentialState } from "../core/records/enrolment.ts";
import { isJsonObject, type JsonObject } from "../core/records/json.ts";
import type { MotionKind, MotionStatus, MotionText, RevocationTarget } from "../core/records/motion.ts";
import type { Agent, Policy } from "../core/records/policy.ts";
import type { Refusal } from "../core/records/refusal.ts";
import type { Plan, SubjectReference } from "../core/records/step.ts";

export type Proposal = MotionText &
  (
    | {
        kind: "amendment";
        patch: JsonObject;
        /** That of the policy which the patch was made from. It is refused if it would overwrite a later change. */
        version?: number;
      }
    | { kind: "revocation"; target: RevocationTarget }
    | { kind: "erasure"; trajectory: string }
    | { kind: "erasure"; subject: SubjectReference }
  );

export interface Motion {
  id: string;
  kind: MotionKind;
  digest: string;
  status: MotionStatus;
  approvals: number;
  needed: number;
  /** For an exception that a person rejected with a reason. */
  refusal?: Refusal;
  /** For an open or withdrawn exception: a standing approval, given on another request, that now admits its action. */
  coveredBy?: string;
}

export interface PolicyInForce {
  /** The founding digest. */
  ledger: string;
  version: number;
  policy: Policy;
  /** Where people reach the dashboard. */
  publicUrl?: string;
  /** The token's own agent. One that a person enrolled is not in the policy. */
  agent: Agent & { id: string };
}

/** The step whose receipt was spent. */
export interface Redemption {
  id: string;
  trajectory: string;
  agent: string;
}

function hasTexts(value: unknown, ...names: string[]): value is JsonObject {
  return isJsonObject(value) && names.every((name) => typeof value[name] === "string");
}

/** Is it a whole decision, and about this very step? */
export function isDecisionOn(step: { id: string; trajectory: string }, value: unknown): value is Decision {
  return (
    hasTexts(value, "reason", "state") &&
    value.id === step.id &&
    value.trajectory === step.trajectory &&
    VERDICTS.some((verdict) => verdict === value.verdict) &&
    typeof value.enforced === "boolean" &&
    typeof value.index === "number" &&
    [value.failed, value.rules, value.changes ?? []].every(Array.isArray) &&
    (value.verdict !== "redact" || value.enforced === false || typeof value.content === "string")
  );
}

export function isPlan(value: unknown): value is Plan {
  return (
    isJsonObject(value) &&
    [value.confines, value.isUnread].every((flag) => typeof flag === "boolean") &&
    [value.run, value.read, value.write, value.delete].every(Array.isArray)
  );
}

export function isMotion(value: unknown): value is Motion {
  return hasTexts(value, "id", "kind", "digest", "status");
}

export function isPolicyInForce(value: unknown): value is PolicyInForce {
  return (
    isJsonObject(value) &&
    typeof value.version === "number" &&
    isJsonObject(value.policy) &&
    hasTexts(value.agent, "id")
  );
}

export function isCredentialState(value: unknown): value is CredentialState {
  return (
    hasTexts(value, "ledger", "agent", "person", "role", "key", "expires", "renewAfter") &&
    typeof value.serial === "number"
  );
}

export function isRedemption(value: unknown): value is Redemption {
  return hasTexts(value, "id", "trajectory", "agent");
}
