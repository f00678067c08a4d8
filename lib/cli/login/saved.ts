import { rmSync } from "node:fs";
import { logoutMessage } from "../../core/records/enrolment-messages.ts";
import { signerFromPem } from "../../core/crypto/signature.ts";
import type { LogoutRequest } from "../../core/records/enrolment.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import type { Connection } from "../../sdk/connection.ts";
import { localConnection, NODE } from "../../sdk/local/connection.ts";
import { defaultLoginFile, findLogin, loginFolder, latestLoginUrl } from "../../sdk/local/credentials.ts";
import { LoginRenewer } from "../../sdk/login/renewal.ts";
import { type Login, LoginStore, notLoggedIn } from "../../sdk/login/store.ts";
import { gateOrigin } from "./address.ts";

export function gateAt(url: string, token?: string): Connection {
  return localConnection({ url, token, milliseconds: 20_000 });
}

/** The gate that a command names, or else that of the latest login. */
export function chosenGate(typed: string | undefined): string {
  const url = typed || process.env.HOLDFAST_URL || latestLoginUrl();
  if (url) return gateOrigin(url);
  throw new HoldfastError("unauthenticated", "This machine is not logged in. Run: holdfast login URL");
}

export function rotateLogin(url: string): Promise<Login> {
  const login = findLogin(url)?.login;
  if (!login) throw notLoggedIn(url);
  return new LoginRenewer({ url, login, ...NODE }).rotate();
}

/** Ends the login's agent at the gate. After a rotation whose answer was lost, the gate knows only the next key. */
export async function endAgent({ url, key, next, state: { ledger, agent } }: Login): Promise<void> {
  const isOurs = (value: unknown): value is JsonObject => isJsonObject(value) && value.agent === agent;
  const endWith = async (pem: string): Promise<void> => {
    const request: LogoutRequest = { agent, signature: signerFromPem(pem).sign(logoutMessage({ ledger, agent })) };
    await gateAt(url).call("/api/v1/logouts", request, isOurs);
  };
  try {
    await endWith(key);
  } catch (error) {
    if (!next || isHoldfastError(error, "unavailable")) throw error;
    await endWith(next.key);
  }
}

export function forgetLogin(url: string): void {
  if (latestLoginUrl() === url) rmSync(defaultLoginFile());
  new LoginStore(loginFolder(url)).remove();
}
