import { readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { resumeMessage } from "../../core/records/enrolment-messages.ts";
import { loginCode } from "../../gate/login-code.ts";
import { signerFromPem } from "../../core/crypto/signature.ts";
import {
  type CredentialState,
  laptopName,
  type LoginRequest,
  type LoginStarted,
  type LoginState,
} from "../../core/records/enrolment.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { makeFolder, replaceFile } from "../../ledger/keys/durable-files.ts";
import { makeSecretFolder } from "../../ledger/keys/secret-files.ts";
import { isCredentialState } from "../../sdk/answers.ts";
import { sleep } from "../../sdk/connection.ts";
import { ifPresent } from "../../sdk/local/builtins.ts";
import { configFolder, loginFolder } from "../../sdk/local/credentials.ts";
import { nodeCryptography } from "../../sdk/local/node-cryptography.ts";
import { newSecrets, offerOf } from "../../sdk/login/renewal.ts";
import { isSecrets, type Login, type Secrets } from "../../sdk/login/store.ts";
import { parseQuietly } from "../../sdk/parse-quietly.ts";
import { gateAt } from "./saved.ts";

/** The gate keeps a request for ten minutes. This is for a gate that has stopped answering. */
const LONGEST_WAIT = 11 * 60_000;

function isStarted(value: unknown): value is LoginStarted {
  return isJsonObject(value) && typeof value.url === "string" && typeof value.interval === "number";
}

function isLoginState(value: unknown): value is LoginState {
  if (!isJsonObject(value)) return false;
  if (value.status === "enrolled") return isCredentialState(value.credential);
  return ["pending", "denied", "expired"].includes(String(value.status));
}

function fileOf(url: string): string {
  return join(loginFolder(url), "asked.json");
}

/** A credential that this machine has asked a person to enrol. It is on disk first, so Ctrl-C loses no approval. */
export class PendingLogin {
  readonly url: string;
  readonly secrets: Secrets;
  readonly code: string;
  readonly key: string;
  readonly #offer: ReturnType<typeof offerOf>;

  constructor(url: string, secrets: Secrets) {
    this.url = url;
    this.secrets = secrets;
    this.#offer = offerOf(secrets, nodeCryptography);
    this.key = this.#offer.key;
    this.code = loginCode(this.#offer);
  }

  static create(url: string): PendingLogin {
    const secrets = newSecrets(nodeCryptography);
    makeSecretFolder(configFolder());
    makeFolder(loginFolder(url));
    replaceFile(fileOf(url), JSON.stringify(secrets), { flush: true, mode: 0o600 });
    return new PendingLogin(url, secrets);
  }

  /** What an interrupted `holdfast login` left. */
  static left(url: string): PendingLogin | undefined {
    const saved = parseQuietly(ifPresent(() => readFileSync(fileOf(url), "utf8")) ?? "");
    return isSecrets(saved) ? new PendingLogin(url, saved) : undefined;
  }

  start({ role, name, earlier }: { role?: string; name?: string; earlier?: Login }): Promise<LoginStarted> {
    const resumes = earlier && {
      agent: earlier.state.agent,
      signature: signerFromPem(earlier.key).sign(resumeMessage({ agent: earlier.state.agent, ...this.#offer })),
    };
    const request: LoginRequest = { ...this.#offer, name: name ?? laptopName(hostname()), role, resumes };
    return gateAt(this.url).call("/api/v1/logins", request, isStarted);
  }

  async state(): Promise<LoginState> {
    try {
      return await gateAt(this.url).call(`/api/v1/logins/${this.code}`, undefined, isLoginState);
    } catch (error) {
      if (!isHoldfastError(error, "not_found")) throw error;
    }
    // The gate forgets an old request, but not the credential that came of it.
    const credential = await this.liveCredential();
    return credential ? { status: "enrolled", credential } : { status: "expired" };
  }

  /** Undefined unless the gate takes this token now. What was enrolled may have ended, expired or rotated since. */
  async liveCredential(): Promise<CredentialState | undefined> {
    try {
      return await gateAt(this.url, this.secrets.token).call("/api/v1/credential", undefined, isCredentialState);
    } catch (error) {
      if (isHoldfastError(error, "unauthenticated")) return undefined;
      throw error;
    }
  }

  /** It outlasts a restart of the gate, and a laptop that loses its network for a while. */
  async awaitPerson({ interval }: LoginStarted): Promise<CredentialState> {
    for (const deadline = Date.now() + LONGEST_WAIT; ; await sleep(Math.min(Math.max(interval, 0.2), 10) * 1000)) {
      const state = await this.state().catch((error: unknown): LoginState => {
        const passes = isHoldfastError(error, "unavailable") || isHoldfastError(error, "busy");
        if (passes && Date.now() < deadline) return { status: "pending" };
        throw error;
      });
      if (state.status === "enrolled") return state.credential;
      if (state.status === "denied") {
        this.remove();
        throw new HoldfastError("forbidden", "The login was refused in the browser. Nothing was enrolled.");
      }
      if (state.status === "expired" || Date.now() >= deadline) {
        throw new HoldfastError("closed", `Nobody confirmed code ${this.code} in time. Run holdfast login again.`);
      }
    }
  }

  loginWith(state: CredentialState): Login {
    if (state.key === this.key) return { url: this.url, ...this.secrets, state, checked: Date.now() };
    throw new HoldfastError("conflict", "The gate enrolled another key under this code. Run holdfast login again.");
  }

  /** Unless a later `holdfast login` has put its own in its place. */
  remove(): void {
    if (PendingLogin.left(this.url)?.code === this.code) rmSync(fileOf(this.url), { force: true });
  }
}
