// The fixtures' keys come from names and their tokens are "test-token-of-NAME", so none of them is a secret.
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import { passkeyOf, signerOf } from "../verify/golden/keys.ts";

export const VOTERS = { ada: signerOf("ada"), ben: signerOf("ben"), cy: passkeyOf("cy") };
export const PASSWORD = "a password for tests only";
export const PAYMENT = { type: "tool", name: "pay", args: { amount: 900 } };
export const POSTCODE = "94110-1234";
export const ERASED_TEXT = "Forget Wilhelmina Quartermaine.";

/** Gives the motion as the vote leaves it. */
export async function approve(client, authority, { id, digest }) {
  const signature = VOTERS[authority].sign(voteMessage(digest, "approve"));
  const { status, body } = await client.call(
    `/api/v1/motions/${id}/votes`,
    { authority, vote: "approve", signature },
    null,
  );
  if (status !== 200) throw new Error(JSON.stringify(body));
  return body;
}
