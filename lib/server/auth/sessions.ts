import type { Governance } from "../../core/governance/state.ts";
import { keysOf } from "../../core/records/people.ts";
import { type Listing, type AuthContext, stillListed } from "./auth-context.ts";
import { hashToken, newToken } from "./tokens.ts";
import type { Viewer } from "./viewer.ts";

export const SESSION_SECONDS = 12 * 60 * 60;

/** Who somebody has shown themselves to be: by a passkey, or by the account that an invite made (none in the demo). */
export type Proof = Listing & ({ passkey: string } | { inviteHash: string | null });

/** Names one unbroken spell of a key in the policy, so that a key which is listed again brings no session back. */
function markOf({ history }: Governance, person: string, passkey: string): string {
  const lastWithout = history.findLast(({ policy }) => !keysOf(policy, person, -Infinity).includes(passkey));
  return hashToken(`${lastWithout?.version ?? 0} ${passkey}`);
}

/** Sessions are rows, not only cookies, so that signing out ends one on every replica. */
export async function startSession({ database, ledger }: AuthContext, proof: Proof): Promise<string> {
  const { person, listedSince } = proof;
  const credential = "passkey" in proof ? markOf(ledger.head.governance, person, proof.passkey) : proof.inviteHash;
  const sessions = database.prisma.signInSession;
  await sessions.deleteMany({ where: { expires: { lte: Date.now() } } });
  const token = newToken();
  const expires = Date.now() + SESSION_SECONDS * 1000;
  await sessions.create({ data: { tokenHash: hashToken(token), person, listedSince, credential, expires } });
  return token;
}

export async function endSession({ database }: AuthContext, token: string): Promise<void> {
  await database.prisma.signInSession.deleteMany({ where: { tokenHash: hashToken(token) } });
}

/** Asked on every request. Nothing about a person's access is kept in the session. */
export async function sessionViewer(
  context: AuthContext,
  token: string,
  { demo }: { demo: boolean },
): Promise<Viewer | undefined> {
  const { signInSession, signInAccount } = context.database.prisma;
  const session = await signInSession.findFirst({
    where: { tokenHash: hashToken(token), expires: { gt: Date.now() } },
  });
  const viewer = await stillListed(context, session);
  if (!session || !viewer) return undefined;
  const { person, credential } = session;
  if (credential === null) return demo ? viewer : undefined;
  const { head, now } = context.ledger;
  const keys = keysOf(head.governance.policy, person, now);
  if (keys.some((key) => markOf(head.governance, person, key) === credential)) return viewer;
  // A new invite replaces the account's hash, which ends the sessions that came from the old one.
  return (await signInAccount.count({ where: { person, inviteHash: credential } })) > 0 ? viewer : undefined;
}
