import { isHoldfastError } from "../core/records/errors.ts";
import { DEFAULT_URL } from "./connection.ts";
import { hasFileSystem } from "./local/builtins.ts";
import { type Credentials, findCredentials, findLogin, keyFor } from "./local/credentials.ts";

export interface CredentialOptions {
  /** By default `$HOLDFAST_URL`, that of the latest `holdfast login`, or `http://127.0.0.1:3000`. */
  url?: string;
  /** The agent's bearer token. By default `$HOLDFAST_TOKEN`, or what `holdfast login` saved for this gate. */
  token?: string;
  /** The agent's private key in PEM, which signs its steps. With `$HOLDFAST_TOKEN`, by default `$HOLDFAST_AGENT_KEY`. */
  key?: string;
  /** A connection file, in place of `token` and `key`. */
  connection?: string;
  /** @internal What a command has already found. */
  found?: Credentials;
}

function savedLogin(url: string | undefined): Credentials | undefined {
  try {
    return hasFileSystem ? findLogin(url) : undefined;
  } catch (error) {
    // A program that only sends events needs no home folder.
    if (isHoldfastError(error)) throw error;
    return undefined;
  }
}

/** Unlike a command, a program may have no token, and never takes the starter's unasked. */
export function credentialsOf(options: CredentialOptions): Partial<Credentials> & { url: string } {
  if (options.found) return options.found;
  if (options.connection !== undefined) return findCredentials(options);
  const { HOLDFAST_URL, HOLDFAST_TOKEN, HOLDFAST_AGENT_KEY } = globalThis.process?.env ?? {};
  const { url = HOLDFAST_URL || undefined, token = HOLDFAST_TOKEN || undefined } = options;
  if (token === undefined) return savedLogin(url) ?? { url: url ?? DEFAULT_URL };
  const key = options.key ?? (token === HOLDFAST_TOKEN ? HOLDFAST_AGENT_KEY : undefined);
  return { url: url ?? DEFAULT_URL, token, ...keyFor(token, key) };
}
