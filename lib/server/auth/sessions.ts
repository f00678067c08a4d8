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
  roll: AuthContext,
  token: string,
  { demo }: { demo: boolean },
): Promise<Viewer | undefined> {
  const [session] = await roll.database.query<Listing>(
    `SELECT s.person, s.listed_since AS "listedSince"
     FROM sign_in_sessions s LEFT JOIN sign_in_accounts a USING (person)
     WHERE s.token_hash = $1 AND s.expires > $2 AND (s.invite_hash = a.invite_hash OR (s.invite_hash IS NULL AND $3))`,
    [hashToken(token), Date.now(), demo],
  );
  return stillListed(roll, session);
}
