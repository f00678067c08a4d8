import { HoldfastError } from "../../core/records/errors.ts";

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the button calls the provider. */
  name: string;
}

const REQUIRED = ["HOLDFAST_OIDC_ISSUER", "HOLDFAST_OIDC_CLIENT_ID", "HOLDFAST_OIDC_CLIENT_SECRET"];
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export function oidcSettings(environment: Record<string, string | undefined>): OidcSettings | undefined {
  const [issuer, clientId, clientSecret] = REQUIRED.map((name) => environment[name]?.trim());
  if (!issuer && !clientId && !clientSecret) return undefined;
  if (!issuer || !clientId || !clientSecret) {
    const missing = REQUIRED.filter((name) => !environment[name]?.trim());
    throw new HoldfastError("invalid", `Single sign-on also needs ${missing.join(" and ")}.`);
  }
  const url = URL.parse(issuer);
  if (url?.protocol !== "https:" && !(url?.protocol === "http:" && LOOPBACK.includes(url.hostname))) {
    throw new HoldfastError("invalid", "HOLDFAST_OIDC_ISSUER must be an https URL, or an http URL on loopback.");
  }
  return { issuer, clientId, clientSecret, name: environment.HOLDFAST_OIDC_NAME?.trim() || "single sign-on" };
}
