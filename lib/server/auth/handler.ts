import NextAuth, { type AuthOptions } from "next-auth";
import { cookies } from "next/headers";
import type { NextRequest } from "next/server";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { log } from "../log.ts";
import { runtime } from "../runtime.ts";
import { cookieFor, signInSecret } from "./cookies.ts";
import { foundedRuntime } from "./current.ts";
import { finishOidc, providersFor } from "./providers.ts";
import type { AuthContext } from "./auth-context.ts";
import { respond } from "./route.ts";
import { endSession, SESSION_SECONDS } from "./sessions.ts";

const ROUND_TRIP_SECONDS = 15 * 60;
const FORM = "application/x-www-form-urlencoded";

function optionsFor(auth: AuthContext, invite: string | undefined): AuthOptions {
  let oidcSession: string | undefined;
  return {
    secret: signInSecret(),
    providers: providersFor(auth, runtime().settings),
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", signOut: "/", error: "/sign-in" },
    cookies: {
      sessionToken: cookieFor("session"),
      csrfToken: cookieFor("csrf"),
      callbackUrl: cookieFor("next"),
      state: cookieFor("state", ROUND_TRIP_SECONDS),
      nonce: cookieFor("nonce", ROUND_TRIP_SECONDS),
      pkceCodeVerifier: cookieFor("pkce", ROUND_TRIP_SECONDS),
    },
    callbacks: {
      async signIn({ account, profile }): Promise<true | string> {
        if (account?.type === "credentials") return true;
        const outcome = await finishOidc(auth, profile ?? {}, invite);
        if ("problem" in outcome) return `/sign-in?error=${outcome.problem}`;
        oidcSession = outcome.session;
        return true;
      },
      jwt: ({ token, account, user }) =>
        account ? { sub: account.type === "credentials" ? user.id : oidcSession } : token,
    },
    events: { signOut: ({ token }) => endSession(auth, token?.sub ?? "") },
    // next-auth's own logger prints whole objects, which can hold a provider's tokens.
    logger: {
      error: (code, detail) =>
        log("error", "sign_in_failed", { code, cause: messageOf(detail instanceof Error ? detail : detail.error) }),
      warn: () => undefined,
    },
  };
}

/**
 * An invite waits in a cookie while the browser is at the provider. Every new start replaces or clears it, so an
 * abandoned invite cannot attach itself to the next person who signs in there.
 */
async function carryInvite(request: NextRequest, action: string): Promise<string | undefined> {
  const jar = await cookies();
  const { name, options } = cookieFor("invite");
  const carried = jar.get(name)?.value;
  if (action === "signin/oidc" || action === "callback/oidc") {
    const invite = action === "signin/oidc" ? new URLSearchParams(await request.clone().text()).get("invite") : null;
    jar.set(name, invite ?? "", { ...options, maxAge: invite ? ROUND_TRIP_SECONDS : 0 });
  }
  return carried;
}

/** Everything under `/api/auth/`. */
export function handleSignIn(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  return respond(async () => {
    const auth = foundedRuntime();
    if (request.method === "POST" && request.headers.get("content-type")?.split(";")[0] !== FORM) {
      throw new HoldfastError("invalid", `Signing in takes a form (${FORM}).`);
    }
    const invite = await carryInvite(request, (await context.params).nextauth.slice(0, 2).join("/"));
    return NextAuth(request, context, optionsFor(auth, invite));
  });
}
