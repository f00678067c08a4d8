import { canonicalJson } from "../../core/crypto/canonical.ts";
import { loginCode, readLoginCode } from "../../gate/login-code.ts";
import { assertPossession, assertUnused } from "../../core/governance/enrol.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { LoginRequest, LoginStarted, LoginState } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { haltedBy } from "../../ledger/integrity/halts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findLogin, type Login, storeLogin } from "../../ledger/tables/logins.ts";
import { credentialStateOf } from "./read-credential.ts";

const POLL_SECONDS = 2;

export const NO_ENROLMENT =
  "This gate's policy has no enrolment, so a laptop cannot log in. An authority can add it by amendment, " +
  "such as enrolment: { ROLE: { who: everyone } }.";

/** The first half of a device flow, as in RFC 8628. It records nothing and gives the laptop nothing to act with. */
export async function startLogin(
  ledger: Ledger,
  request: LoginRequest,
  { address, publicUrl }: { address: string; publicUrl: string },
): Promise<LoginStarted> {
  assertPossession(request);
  const [halt] = await ledger.currentHalts();
  if (halt) throw haltedBy(halt);
  const { governance } = ledger.head;
  if (Object.keys(governance.policy.enrolment ?? {}).length === 0) throw new HoldfastError("forbidden", NO_ENROLMENT);
  assertUnused(governance, request);
  const code = loginCode(request);
  const login = await storeLogin(ledger.database, { code, request, address, now: ledger.now });
  if (canonicalJson(login.request) !== canonicalJson(request)) {
    throw new HoldfastError("conflict", "Another login has this code. Start again, with a new key and token.");
  }
  const until = new Date(login.until).toISOString();
  return { code, url: `${publicUrl}/enrol?code=${code}`, until, interval: POLL_SECONDS };
}

export async function loginWithCode(ledger: Ledger, typed: string): Promise<Login> {
  const code = readLoginCode(typed);
  if (code === undefined) throw new HoldfastError("invalid", "A login's code is ten letters, such as BCDFG-HJKLM.");
  const login = await findLogin(ledger.database, code);
  if (login) return login;
  throw new HoldfastError("not_found", `No login has the code ${code}. Check it, or run holdfast login again.`);
}

export function loginStateOf(governance: Governance, { request, denied, until }: Login, now: number): LoginState {
  const agent = governance.credentials.get(request.key);
  if (agent !== undefined) return { status: "enrolled", credential: credentialStateOf(governance, agent) };
  return { status: denied ? "denied" : now < until ? "pending" : "expired" };
}

export async function pollLogin(ledger: Ledger, code: string): Promise<LoginState> {
  const login = await loginWithCode(ledger, code);
  return loginStateOf((await ledger.currentHead()).governance, login, ledger.now);
}
