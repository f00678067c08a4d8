import { HoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import { DURATION_PATTERN, durationToMilliseconds } from "../../core/records/names.ts";
import { recordInvitation } from "../../services/admin/record-invitation.ts";
import { signInStateOf, type Identity } from "./accounts.ts";
import { inTurn } from "./attempts.ts";
import { hashPassword } from "./passwords.ts";
import { signInError } from "./problems.ts";
import { listingOf, type AuthContext, stillListed } from "./auth-context.ts";
import type { Proof } from "./sessions.ts";
import { hashToken, newToken } from "./tokens.ts";
import type { Viewer } from "./viewer.ts";

export interface Invite {
  /** `/invite/TOKEN`, to put after the public URL. It cannot be shown again. */
  path: string;
  expires: Date;
  /** They had a password or a linked account, which has ended. */
  replaces: boolean;
}

/**
 * Starts the person's account afresh, in one statement: their password, link, sessions and earlier invite all end.
 * The record comes first, so a crash can leave a record without a link, but never a link without a record.
 */
export async function createInvite(
  auth: AuthContext,
  person: string,
  { lifetime = "3d", founding }: { lifetime?: string; founding?: true } = {},
): Promise<Invite> {
  const milliseconds = DURATION_PATTERN.test(lifetime) ? durationToMilliseconds(lifetime) : 0;
  if (!(milliseconds > 0 && milliseconds <= durationToMilliseconds("30d"))) {
    throw new HoldfastError("invalid", "An invite lasts between 1s and 30d, written like 30m, 2h or 7d.");
  }
  const listing = await listingOf(auth, person);
  if (!listing) {
    const until = own(auth.ledger.head.governance.policy.people, person)?.until;
    if (until)
      throw new HoldfastError("forbidden", `The access of "${person}" ended at ${until}. An amendment lifts that.`);
    throw new HoldfastError(
      "not_found",
      `The policy lists no "${person}" under authorities or people. An amendment adds a person.`,
    );
  }
  const replaces = ["password", "sso"].includes(await signInStateOf(auth, person));
  await recordInvitation(auth.ledger, { invited: person, stage: "issued", replaces: replaces || undefined, founding });
  const token = newToken();
  const expires = Date.now() + milliseconds;
  const fresh = {
    listedSince: listing.listedSince,
    inviteHash: hashToken(token),
    inviteExpires: expires,
    passwordHash: null,
    issuer: null,
    subject: null,
  };
  await auth.database.prisma.signInAccount.upsert({ where: { person }, create: { person, ...fresh }, update: fresh });
  // Also those made with a passkey, so that an invite is still the way to end a stolen session. A founder's is only
  // asked for, perhaps on the wrong row.
  if (!founding) await auth.database.prisma.signInSession.deleteMany({ where: { person } });
  return { path: `/invite/${token}`, expires: new Date(expires), replaces };
}

function openInvite(token: string): { inviteHash: string; inviteExpires: { gt: number } } {
  return { inviteHash: hashToken(token), inviteExpires: { gt: Date.now() } };
}

/** Looking spends nothing, so a chat program's link preview does no harm. */
export async function invitedViewer(auth: AuthContext, token: string): Promise<Viewer | undefined> {
  return stillListed(auth, await auth.database.prisma.signInAccount.findFirst({ where: openInvite(token) }));
}

export async function acceptWithPassword(
  auth: AuthContext,
  { token, password }: { token: string; password: string },
): Promise<Proof> {
  if (!(await invitedViewer(auth, token))) throw signInError("bad_invite");
  return spend(auth, token, { passwordHash: await inTurn(() => hashPassword(password)) });
}

export async function acceptWithIdentity(auth: AuthContext, token: string, identity: Identity): Promise<Proof> {
  if (!(await invitedViewer(auth, token))) throw signInError("bad_invite");
  const accounts = auth.database.prisma.signInAccount;
  const holder = await accounts.findFirst({ where: identity });
  if (await stillListed(auth, holder)) throw signInError("already_linked");
  if (holder) await accounts.deleteMany({ where: { inviteHash: holder.inviteHash } });
  return spend(auth, token, identity);
}

/**
 * Of two people who use one link at the same moment, the first update lets one through. The use is recorded before
 * the credential is stored, so a crash in between costs the link, and lets nobody in.
 */
async function spend(
  auth: AuthContext,
  token: string,
  credential: Identity | { passwordHash: string },
): Promise<Proof> {
  const accounts = auth.database.prisma.signInAccount;
  const where = { inviteHash: hashToken(token) };
  const invite = await accounts.findFirst({ where });
  const { count } = await accounts.updateMany({ where: openInvite(token), data: { inviteExpires: null } });
  if (!invite || count === 0) throw signInError("bad_invite");
  try {
    await recordInvitation(auth.ledger, { invited: invite.person, stage: "accepted" });
  } catch (error) {
    await accounts.updateMany({ where, data: { inviteExpires: invite.inviteExpires } });
    throw error;
  }
  const [account] = await accounts.updateManyAndReturn({ where, data: credential });
  if (!account) throw signInError("bad_invite");
  return account;
}
