import { ruleText } from "../drift/rule-text.ts";
import { canonicalJson } from "../core/crypto/canonical.ts";
import { fromBase64Url, toBase64Url, utf8 } from "../core/crypto/encoding.ts";
import { sha256Hex } from "../core/crypto/hash.ts";
import { type Signer, verifySignature } from "../core/crypto/signature.ts";
import { stateDigest } from "../core/transitions/seal.ts";
import type { State } from "../core/transitions/steps.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { type Governance, versionOf } from "../core/governance/state.ts";
import { own } from "../core/records/json.ts";
import type { StepRecord } from "../core/records/record.ts";

type Purpose = "state" | "rule";

interface StateClaims {
  ledger: string;
  trajectory: string;
  /** The version of the rules. */
  rules: number;
  digest: string;
}

/** `base64url(JCS(claims)).signature`, signed over `holdfast/PURPOSE/v1\n` and that first part. */
function signToken(purpose: Purpose, claims: object, signer: Signer): string {
  const body = toBase64Url(utf8(canonicalJson(claims)));
  return `${body}.${signer.sign(messageOf(purpose, body))}`;
}

function messageOf(purpose: Purpose, body: string): string {
  return `holdfast/${purpose}/v1\n${body}`;
}

export function openToken(purpose: Purpose, token: string, publicKeys: Iterable<string>): unknown {
  const [body = "", signature = "", ...rest] = token.split(".");
  const message = messageOf(purpose, body);
  const isSigned = [...publicKeys].some((publicKey) => verifySignature({ publicKey, message, signature }));
  return isSigned && rest.length === 0 ? JSON.parse(new TextDecoder().decode(fromBase64Url(body))) : undefined;
}

/** Each trajectory's latest token. An agent mostly returns that one, which needs no verifying. */
const issued = new WeakMap<Trajectory, { rules: number; publicKey: string; token: string }>();

/**
 * The token that answers a recorded step. It names the state in which the trajectory first met the step's rules, so
 * it changes only when they do. Signing one for each step would cost more than judging the step.
 */
export function stateToken({ governance, trajectory }: State, step: StepRecord, signer: Signer): string {
  const rulesOf = ({ version }: StepRecord): number => versionOf(governance, version).rulesVersion;
  const rules = rulesOf(step);
  const latest = issued.get(trajectory);
  if (latest?.rules === rules && latest.publicKey === signer.publicKey) return latest.token;
  const first = [...trajectory.steps.values()].find((earlier) => rulesOf(earlier) === rules) ?? step;
  const claims = { ledger: governance.ledger, trajectory: trajectory.id, rules, digest: stateDigest(first) };
  const token = signToken("state", claims satisfies StateClaims, signer);
  issued.set(trajectory, { rules, publicKey: signer.publicKey, token });
  return token;
}

/** The version of the rules that a token shows, if this gate issued it for this trajectory. */
export function rulesShownBy({ governance, trajectory }: State, token: string | undefined): number | undefined {
  if (token === undefined) return undefined;
  const latest = issued.get(trajectory);
  if (latest?.token === token) return latest.rules;
  const keys = new Set(governance.history.map(({ gateKey }) => gateKey).reverse());
  const claims = openToken("state", token, keys) as StateClaims | undefined;
  return claims?.ledger === governance.ledger && claims.trajectory === trajectory.id ? claims.rules : undefined;
}

/** The policy version since which a rule has read as it does now. */
export function ruleVersion(governance: Governance, id: string): number {
  const current = canonicalJson(own(governance.policy.rules, id) ?? null);
  const before = governance.history.findLast(({ policy }) => canonicalJson(own(policy.rules, id) ?? null) !== current);
  return (before?.version ?? 0) + 1;
}

/** A signed token for each rule: its id, the hash of its text, its predicate, reach, priority, expiry and version. */
export function ruleTokens(governance: Governance, signer: Signer): Record<string, string> {
  const tokens = Object.entries(governance.policy.rules ?? {}).map(([rule, { text, ...logic }]) => {
    const claims = {
      ...logic,
      ledger: governance.ledger,
      rule,
      text: sha256Hex(text ?? ruleText(logic)),
      version: ruleVersion(governance, rule),
    };
    return [rule, signToken("rule", claims, signer)] as const;
  });
  return Object.fromEntries(tokens);
}
