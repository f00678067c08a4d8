import type { CookieOption } from "next-auth";
import { HoldfastError } from "../../core/records/errors.ts";
import { runtime } from "../runtime.ts";
import { hashToken } from "./tokens.ts";

export function signInSecret(): string {
  const secret = process.env.NEXTAUTH_SECRET;
  if (!secret) throw new HoldfastError("unavailable", "The dashboard runs only inside holdfast serve.");
  return secret;
}

/** Browsers share cookies between ports, so the name tells this ledger's from those of another on the same host. */
export function cookieFor(purpose: string, maxAge?: number): CookieOption {
  const secure = runtime().settings.publicUrl.startsWith("https:");
  return {
    name: `${secure ? "__Host-" : ""}holdfast-${hashToken(signInSecret()).slice(0, 8)}-${purpose}`,
    options: { httpOnly: true, sameSite: "lax", path: "/", secure, ...(maxAge !== undefined && { maxAge }) },
  };
}
