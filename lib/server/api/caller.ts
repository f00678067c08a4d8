import { personHolding } from "../../core/records/people.ts";
import { REQUEST_PROOF, requestMessage } from "./request-proof.ts";
import { verifySignature } from "../../core/crypto/signature.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { authorityHolding } from "../../core/records/policy.ts";
import { assertCredential } from "../../services/agents/authenticate.ts";
import type { Caller } from "../../services/motions/propose-motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seenBy } from "../../ledger/sight/seen-by.ts";
import type { Call } from "./route.ts";

const PROOF_LIFETIME_SECONDS = 300;

/** The key that signed the request: undefined if it has no signature, and empty if that is a bad one. */
function provedKey({ request, ledger, body }: Call): string | undefined {
  const [, publicKey, time, signature = ""] = REQUEST_PROOF.exec(request.headers.authorization ?? "") ?? [];
  if (publicKey === undefined) return undefined;
  if (Math.abs(Date.now() / 1000 - Number(time)) > PROOF_LIFETIME_SECONDS) {
    throw new HoldfastError("unauthenticated", "The request was signed more than five minutes from the server's time.");
  }
  const proved = { ledger: ledger.head.governance.ledger, method: request.method!, path: request.url!, body };
  return verifySignature({ publicKey, message: requestMessage(proved, Number(time)), signature }) ? publicKey : "";
}

/** An agent by its token, or an authority by a request that its key file signed. It brings the ledger up to date. */
export async function authenticateCaller(call: Call): Promise<Caller> {
  const { governance } = await call.ledger.currentHead();
  const key = provedKey(call);
  if (key === undefined) {
    assertCredential(governance, call.credential());
    return call.credential();
  }
  const person = authorityHolding(governance.policy, key);
  if (person !== undefined) return { person };
  throw new HoldfastError("unauthenticated", "The request is not signed by the key of an authority of this ledger.");
}

/** An authority or one of the people, by a request that their key file signed. */
export async function authenticatePerson(call: Call): Promise<string> {
  const { policy } = (await call.ledger.currentHead()).governance;
  const person = personHolding(policy, provedKey(call) ?? "", call.ledger.now);
  if (person !== undefined) return person;
  throw new HoldfastError(
    "unauthenticated",
    "The request is not signed by the key of an authority or another listed person.",
  );
}

/** A person's key sees what its holder does in the dashboard. */
export function ledgerFor({ ledger }: Call, caller: Caller): Ledger {
  return "person" in caller ? seenBy(ledger, caller.person) : ledger;
}

/** As `authenticateCaller`, and also a key under `people`. Use it only for what answering an exception needs. */
export async function authenticateAnswerer(call: Call): Promise<Caller & { onlyAnswers?: boolean }> {
  const key = provedKey(call);
  if (key === undefined) return authenticateCaller(call);
  const person = await authenticatePerson(call);
  return { person, onlyAnswers: authorityHolding(call.ledger.head.governance.policy, key) === undefined };
}
