import { REQUEST_PROOF, requestMessage } from "./request-proof.ts";
import { verifySignature } from "../../core/crypto/signature.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { authorityHolding } from "../../core/records/policy.ts";
import { assertCredential } from "../../services/agents/authenticate.ts";
import type { Caller } from "../../services/motions/propose-motion.ts";
import type { Call } from "./route.ts";

const PROOF_LIFETIME_SECONDS = 300;

/** An agent by its token, or an authority by a request that its key file signed. It brings the ledger up to date. */
export async function authenticateCaller({ request, ledger, body, credential }: Call): Promise<Caller> {
  const { governance } = await ledger.currentHead();
  const { policy, ledger: id } = governance;
  const [, publicKey, time, signature = ""] = REQUEST_PROOF.exec(request.headers.authorization ?? "") ?? [];
  if (publicKey === undefined) {
    assertCredential(governance, credential());
    return credential();
  }
  if (Math.abs(Date.now() / 1000 - Number(time)) > PROOF_LIFETIME_SECONDS) {
    throw new HoldfastError("unauthenticated", "The request was signed more than five minutes from the server's time.");
  }
  const person = authorityHolding(policy, publicKey);
  const message = requestMessage({ ledger: id, method: request.method!, path: request.url!, body }, Number(time));
  if (person !== undefined && verifySignature({ publicKey, message, signature })) return { person };
  throw new HoldfastError("unauthenticated", "The request is not signed by the key of an authority of this ledger.");
}
