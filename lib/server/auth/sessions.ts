import { type Listing, type AuthContext, stillListed } from "./auth-context.ts";
import { hashToken, newToken } from "./tokens.ts";
import type { Viewer } from "./viewer.ts";

export const SESSION_SECONDS = 12 * 60 * 60;

/** Who somebody has shown themselves to be, and the invite that their account came from (none in the demo). */
export interface Proof extends Listing {
  inviteHash: string | null;
}

/** Sessions are rows, not only cookies, so that signing out ends one on every replica. */
export async function startSession(
  { database }: AuthContext,
  { person, listedSince, inviteHash }: Proof,
): Promise<string> {
  const sessions = database.prisma.signInSession;
  await sessions.deleteMany({ where: { expires: { lte: Date.now() } } });
  const token = newToken();
  const expires = Date.now() + SESSION_SECONDS * 1000;
  await sessions.create({ data: { tokenHash: hashToken(token), person, listedSince, inviteHash, expires } });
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
  if (!session) return undefined;
  const { person, inviteHash } = session;
  // A new invite replaces the account's hash, which ends the sessions that came from the old one.
  const isCurrent = inviteHash === null ? demo : (await signInAccount.count({ where: { person, inviteHash } })) > 0;
  return isCurrent ? stillListed(context, session) : undefined;
}
