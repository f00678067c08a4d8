import { setImmediate as nextTurn } from "node:timers/promises";
import { equalBytes, fromBase64Url, toHex, utf8 } from "../../core/crypto/encoding.ts";
import { HASH_BYTES, hmacSha256, randomHex, sha256 } from "../../core/crypto/hash.ts";
import { signInMessage } from "../../core/crypto/messages.ts";
import { verifyPasskey } from "../../core/crypto/passkey.ts";
import { keysOf } from "../../core/records/people.ts";
import { awaitedKeys } from "../../services/people/list-awaited.ts";
import type { Settings } from "../runtime.ts";
import { inTurn, isFirstUse } from "./attempts.ts";
import { type AuthContext, listingOf } from "./auth-context.ts";
import { signInError } from "./problems.ts";
import type { Proof } from "./sessions.ts";
import { hashToken } from "./tokens.ts";
import { viewersIn } from "./viewer.ts";

/** Well under the time for which a use is remembered. */
const CHALLENGE_MS = 5 * 60_000;

type Site = Pick<Settings, "publicUrl" | "secret">;

interface PasskeyAttempt {
  challenge: string;
  assertion: string;
}

function sealed({ secret }: Site, expires: string, nonce: string): string {
  const text = `${expires}.${nonce}`;
  return `${text}.${toHex(hmacSha256(utf8(secret("passkey-challenge")), text))}`;
}

/** It is sealed and not stored, so any replica knows it, and asking for many fills nothing. */
export function newChallenge(site: Site): string {
  return sealed(site, String(Date.now() + CHALLENGE_MS), randomHex(16));
}

function isFresh(site: Site, challenge: string): boolean {
  const [expires = "", nonce = ""] = challenge.split(".");
  return hashToken(challenge) === hashToken(sealed(site, expires, nonce)) && Date.now() < Number(expires);
}

/** Every port of a host can ask for its passkeys, so a page that an agent serves on localhost must not pass. */
function wasMadeAt(publicUrl: string, assertion: string): boolean {
  const { origin, hostname } = new URL(publicUrl);
  try {
    const [authenticatorData, clientData] = assertion.split(".").map(fromBase64Url);
    const client = JSON.parse(new TextDecoder().decode(clientData)) as { origin?: unknown };
    return client.origin === origin && equalBytes(authenticatorData!.subarray(0, HASH_BYTES), sha256(hostname));
  } catch {
    return false;
  }
}

/** The policy keeps no credential ids, so each key is tried. The gate gets its turn in between. */
async function signerAmong<Held extends { key: string }>(
  held: Held[],
  { challenge, assertion }: PasskeyAttempt,
): Promise<Held | undefined> {
  for (const one of held) {
    if (verifyPasskey({ publicKey: one.key, message: signInMessage(challenge), signature: assertion })) return one;
    await nextTurn();
  }
  return undefined;
}

export async function proveByPasskey(auth: AuthContext, site: Site, attempt: PasskeyAttempt): Promise<Proof> {
  if (!isFresh(site, attempt.challenge)) throw signInError("stale_challenge");
  if (!wasMadeAt(site.publicUrl, attempt.assertion)) throw signInError("wrong_origin");
  return inTurn(async () => {
    const { governance } = await auth.ledger.lastSoundHead();
    const [{ policy }, { now }] = [governance, auth.ledger];
    const held = viewersIn(policy, now).flatMap(({ id }) => keysOf(policy, id, now).map((key) => ({ id, key })));
    const signer = await signerAmong(held, attempt);
    if (!signer) {
      throw signInError(
        (await signerAmong(awaitedKeys(governance, now), attempt)) ? "awaits_votes" : "unknown_passkey",
      );
    }
    if (!(await isFirstUse(auth.database, attempt.challenge))) throw signInError("stale_challenge");
    const listing = await listingOf(auth, signer.id);
    if (!listing) throw signInError("unknown_passkey");
    return { person: signer.id, listedSince: listing.listedSince, passkey: signer.key };
  });
}
