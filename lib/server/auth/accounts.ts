import { ID_PATTERN } from "../../core/records/names.ts";
import { forgetAttempts, inTurn, spendAttempt } from "./attempts.ts";
import { passwordMatches } from "./passwords.ts";
import { signInError } from "./problems.ts";
import { listingOf, type AuthContext, stillListed } from "./auth-context.ts";
import type { Proof } from "./sessions.ts";

/** An account at an OIDC provider. An e-mail address can be changed or given to somebody else; these two cannot. */
export interface Identity {
  issuer: string;
  subject: string;
}

interface PasswordAttempt {
  person: string;
  password: string;
  address: string;
}

/** An unknown id, a removed person and a wrong password get the same answer. */
export function proveByPassword(auth: AuthContext, { person, password, address }: PasswordAttempt): Promise<Proof> {
  const { database } = auth;
  return inTurn(async () => {
    const account = ID_PATTERN.test(person)
      ? await database.prisma.signInAccount.findUnique({ where: { person } })
      : null;
    // The count belongs to the invite, so a new invite also lifts a lock.
    const attempt = { account: `${account?.inviteHash ?? ""} ${person}`, address };
    await spendAttempt(database, attempt);
    const matches = await passwordMatches(password, account?.passwordHash);
    if (!account || !matches || !(await stillListed(auth, account))) throw signInError("wrong_password");
    await forgetAttempts(database, attempt);
    return account;
  });
}

export async function proveByIdentity(auth: AuthContext, identity: Identity): Promise<Proof> {
  const account = await auth.database.prisma.signInAccount.findFirst({ where: identity });
  if (!account || !(await stillListed(auth, account))) throw signInError("not_linked");
  return account;
}

/** The demo takes a person's word. A session made this way is honoured only by a demo server. */
export async function proveNothing(auth: AuthContext, person: string): Promise<Proof> {
  const listing = await listingOf(auth, person);
  if (!listing) throw signInError("not_listed");
  return { person, listedSince: listing.listedSince, inviteHash: null };
}

export type SignInState = "password" | "sso" | "invited" | "none";

/** How a listed person signs in, for the People page. */
export async function signInStateOf(auth: AuthContext, person: string): Promise<SignInState> {
  const account = await auth.database.prisma.signInAccount.findUnique({ where: { person } });
  if (!account || !(await stillListed(auth, account))) return "none";
  if (account.passwordHash) return "password";
  if (account.subject) return "sso";
  return Number(account.inviteExpires) > Date.now() ? "invited" : "none";
}
