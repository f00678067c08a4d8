import { randomHex } from "../../../core/crypto/hash.ts";
import { isPublicKey, keyIdentity, verifyByKey } from "../../../core/crypto/keys.ts";
import { isSame } from "../../../core/governance/supersede.ts";
import { describeProblem } from "../../../core/policy/validate/problem.ts";
import { validatePolicy } from "../../../core/policy/validate/validate.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import type { Ceremony, FounderState } from "./store-ceremony.ts";
import { type Charter, confirmationMessage, foundingDigest } from "./digest-founding.ts";
import { type Plan, policyOf, problemsOf } from "./check-plan.ts";

/**
 * Starts or changes the plan. A founder who stays keeps their link and key; the new digest voids confirmations.
 * `formerIds` gives each founder's id in the plan before, or null for somebody new. Without it, ids have not changed.
 */
export function withPlan(
  before: Ceremony | undefined,
  plan: Plan,
  time: string,
  formerIds: (string | null)[] = plan.founders.map(({ id }) => id),
): Ceremony {
  const { people, policy } = problemsOf(plan);
  const [problem] = [...people, ...policy.map((placed) => `Line ${placed.line}: ${describeProblem(placed)}`)];
  if (problem) throw new HoldfastError("invalid", problem);
  const staying = formerIds.filter((id) => id !== null);
  if (formerIds.length !== plan.founders.length || new Set(staying).size < staying.length) {
    throw new HoldfastError("invalid", "formerIds must have one entry for each founder, and no id twice.");
  }
  const isUnchanged = before && isSame(before.plan, plan) && before.seats.every(({ id }, at) => id === formerIds[at]);
  if (isUnchanged) return before;
  const seats = plan.founders.map(({ id, name }, at): FounderState => {
    const kept = before?.seats.find((entry) => entry.id === formerIds[at]);
    return { id, name, nonce: kept?.nonce ?? randomHex(16), key: kept?.key };
  });
  return { plan, seats, time };
}

export function withKey(before: Ceremony, { id, key }: { id: string; key: string }, time: string): Ceremony {
  if (!isPublicKey(key)) throw new HoldfastError("invalid", "That is no ed25519: or passkey: public key.");
  const holder = before.seats.find(
    (entry) => entry.id !== id && entry.key && keyIdentity(entry.key) === keyIdentity(key),
  );
  if (holder) throw new HoldfastError("conflict", `That key is already ${holder.name}'s. Each person needs their own.`);
  const seats = before.seats.map((entry) => ({
    ...entry,
    key: entry.id === id ? key : entry.key,
    confirmed: undefined,
  }));
  const after = { ...before, seats, time };
  const keys = keysOf(after);
  if (keys) validatePolicy(policyOf(after.plan, keys), { needsAuthorities: true });
  return after;
}

function keysOf({ seats }: Ceremony): string[] | undefined {
  const keys = seats.flatMap(({ key }) => key ?? []);
  return keys.length === seats.length ? keys : undefined;
}

/** Undefined until every founder has a key. */
export function charterOf(ceremony: Ceremony, gate: string): Charter | undefined {
  const keys = keysOf(ceremony);
  return keys && { policy: policyOf(ceremony.plan, keys), gate, time: ceremony.time };
}

export function assertDigest(charter: Charter | undefined, digest: string): asserts charter is Charter {
  if (charter && foundingDigest(charter) === digest) return;
  throw new HoldfastError("conflict", "The policy or a key has changed. Look at the new founding digest.");
}

/** A passkey must sign: a ledger founded on one that cannot would be locked for good. A browser cannot use a key file. */
export function withConfirmation(
  before: Ceremony,
  gate: string,
  { id, digest, signature = "" }: { id: string; digest: string; signature?: string },
): Ceremony {
  assertDigest(charterOf(before, gate), digest);
  const publicKey = before.seats.find((entry) => entry.id === id)!.key!;
  if (
    publicKey.startsWith("passkey:") &&
    !verifyByKey({ publicKey, message: confirmationMessage(digest), signature })
  ) {
    throw new HoldfastError("bad_signature", "The passkey listed for you did not sign this founding digest.");
  }
  return { ...before, seats: before.seats.map((entry) => (entry.id === id ? { ...entry, confirmed: digest } : entry)) };
}
