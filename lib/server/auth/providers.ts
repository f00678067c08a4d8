import type { User } from "next-auth";
import type { CredentialsConfig, Provider } from "next-auth/providers/index";
import { isHoldfastError } from "../../core/records/errors.ts";
import { errorFields, log } from "../log.ts";
import type { Settings } from "../runtime.ts";
import { proveByIdentity, proveByPassword, proveNothing } from "./accounts.ts";
import { acceptWithIdentity, acceptWithPassword } from "./invites.ts";
import { type OidcSettings, oidcSettings } from "./oidc-settings.ts";
import { proveByPasskey } from "./passkey-sign-in.ts";
import { ADDRESS_HEADER } from "./request-headers.ts";
import type { AuthContext } from "./auth-context.ts";
import { type Proof, startSession } from "./sessions.ts";

/** next-auth puts an error's message in a URL, so only a problem's name may leave here. */
function problemOf(error: unknown): string {
  if (isHoldfastError(error) && typeof error.details.problem === "string") return error.details.problem;
  log("error", "sign_in_failed", errorFields(error));
  return "failed";
}

/** next-auth keeps a user's `id` in its encrypted cookie. Here that is the session's token, and nothing else is kept. */
function formProvider(
  auth: AuthContext,
  id: string,
  prove: (field: (name: string) => string, address: string) => Promise<Proof>,
): CredentialsConfig {
  return {
    id,
    name: id,
    type: "credentials",
    credentials: {},
    async authorize(form: Record<string, unknown> | undefined, { headers }): Promise<User> {
      const field = (name: string): string => (typeof form?.[name] === "string" ? form[name] : "");
      try {
        return { id: await startSession(auth, await prove(field, String(headers?.[ADDRESS_HEADER]))) };
      } catch (error) {
        throw new Error(problemOf(error), { cause: error });
      }
    },
  };
}

function oidcProvider({ issuer, clientId, clientSecret, name }: OidcSettings): Provider {
  return {
    id: "oidc",
    name,
    type: "oauth",
    wellKnown: `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
    clientId,
    clientSecret,
    authorization: { params: { scope: "openid" } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    httpOptions: { timeout: 15_000 },
    profile: (claims: { sub: string }): User => ({ id: claims.sub }),
  };
}

export function providersFor(auth: AuthContext, settings: Settings): Provider[] {
  const oidc = oidcSettings(process.env);
  return [
    formProvider(auth, "password", (field, address) =>
      proveByPassword(auth, { person: field("person").trim(), password: field("password"), address }),
    ),
    formProvider(auth, "invite", (field) =>
      acceptWithPassword(auth, { token: field("invite"), password: field("password") }),
    ),
    formProvider(auth, "passkey", (field) =>
      proveByPasskey(auth, settings, { challenge: field("challenge"), assertion: field("assertion") }),
    ),
    ...(settings.demo ? [formProvider(auth, "demo", (field) => proveNothing(auth, field("person")))] : []),
    ...(oidc ? [oidcProvider(oidc)] : []),
  ];
}

/** After the provider's ID token was verified: a session's token, or the name of what went wrong. */
export async function finishOidc(
  auth: AuthContext,
  claims: { iss?: unknown; sub?: unknown },
  invite: string | undefined,
): Promise<{ session: string } | { problem: string }> {
  if (typeof claims.iss !== "string" || typeof claims.sub !== "string") return { problem: "OAuthCallback" };
  const identity = { issuer: claims.iss, subject: claims.sub };
  try {
    const proof = invite ? await acceptWithIdentity(auth, invite, identity) : await proveByIdentity(auth, identity);
    return { session: await startSession(auth, proof) };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
