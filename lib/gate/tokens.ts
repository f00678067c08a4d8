import { LRUCache } from "lru-cache";
import { canonicalJson } from "../crypto/canonical.ts";
import { fromBase64Url, toBase64Url, utf8 } from "../crypto/encoding.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { type Signer, verifySignature } from "../crypto/signature.ts";
import { stateDigest } from "../engine/seal.ts";
import { type Governance, versionOf } from "../governance/state.ts";
import { own } from "../records/json.ts";
import type { StepRecord } from "../records/record.ts";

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
  const body = bodyOf(claims);
  return `${body}.${signer.sign(messageOf(purpose, body))}`;
}

function bodyOf(claims: object): string {
  return toBase64Url(utf8(canonicalJson(claims)));
}

function messageOf(purpose: Purpose, body: string): string {
  return `holdfast/${purpose}/v1\n${body}`;
}

function stateAt(governance: Governance, step: StepRecord): StateClaims {
  const rules = versionOf(governance, step.version).rulesVersion;
  return { ledger: governance.ledger, trajectory: step.chain, rules, digest: stateDigest(step) };
}

export function openToken(purpose: Purpose, token: string, publicKeys: Iterable<string>): unknown {
  const [body = "", signature = "", ...rest] = token.split(".");
  const message = messageOf(purpose, body);
  const isSigned = [...publicKeys].some((publicKey) => verifySignature({ publicKey, message, signature }));
  return isSigned && rest.length === 0 ? JSON.parse(new TextDecoder().decode(fromBase64Url(body))) : undefined;
}

/** Issues and reads state tokens. An agent mostly returns one that was just issued, which needs no verifying. */
export class StateTokens {
  readonly #known = new LRUCache<string, StateClaims>({ max: 10_000 });

  issue(governance: Governance, step: StepRecord, signer: Signer): string {
    const claims = stateAt(governance, step);
    const token = signToken("state", claims, signer);
    this.#known.set(token, claims);
    return token;
  }

  /** Signing costs as much as judging, so the gate does it on another thread while the step is being committed. */
  async issueAside(governance: Governance, step: StepRecord, signer: Signer): Promise<string> {
    const claims = stateAt(governance, step);
    const body = bodyOf(claims);
    const token = `${body}.${await signer.signAside(messageOf("state", body))}`;
    this.#known.set(token, claims);
    return token;
  }

  /** The version of the rules that a token shows, if this gate issued it for this trajectory. */
  read(governance: Governance, trajectory: string, token: string | undefined): number | undefined {
    if (token === undefined) return undefined;
    const claims = this.#known.get(token) ?? this.#verify(governance, token);
    const isFitting = claims?.ledger === governance.ledger && claims.trajectory === trajectory;
    return isFitting ? claims.rules : undefined;
  }

  #verify(governance: Governance, token: string): StateClaims | undefined {
    const keys = new Set(governance.history.map(({ gateKey }) => gateKey).reverse());
    const claims = openToken("state", token, keys) as StateClaims | undefined;
    if (claims) this.#known.set(token, claims);
    return claims;
  }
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
      text: sha256Hex(text),
      version: ruleVersion(governance, rule),
    };
    return [rule, signToken("rule", claims, signer)] as const;
  });
  return Object.fromEntries(tokens);
}
