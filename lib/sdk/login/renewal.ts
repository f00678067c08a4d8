import { possessionMessage, renewalMessage } from "../../core/records/enrolment-messages.ts";
import type { CredentialState, PublicCredential, RenewalRequest } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isCredentialState } from "../answers.ts";
import { Connection, type Credential, type Renewer, type Transport } from "../connection.ts";
import type { Cryptography } from "../cryptography.ts";
import { type Login, LoginStore, notLoggedIn, type Secrets } from "./store.ts";

/** A renewal is made on the way to a step, which must not wait long for it. */
const RENEWAL_MILLISECONDS = 4000;
const PAUSE_MILLISECONDS = 5 * 60_000;
/** An amendment may shorten the lifetime. This is a third of the shortest. */
const CHECK_MILLISECONDS = 20 * 60_000;

export function newSecrets({ randomHex, generatePrivateKeyPem }: Cryptography): Secrets {
  return { token: `holdfast_${randomHex(32)}`, key: generatePrivateKeyPem() };
}

/** What the gate is told of a credential, with the proof that the sender holds its key. */
export function offerOf(secrets: Secrets, cryptography: Cryptography): PublicCredential & { proof: string } {
  const { publicKey: key, sign } = cryptography.signerFromPem(secrets.key);
  const token = `sha256:${cryptography.sha256Hex(secrets.token)}`;
  return { key, token, proof: sign(possessionMessage({ key, token })) };
}

function credentialOf({ token, key, state }: Login): Credential {
  return { token, key, ledger: state.ledger };
}

function isDue({ state, pausedUntil = 0 }: Login): boolean {
  const now = Date.now();
  // A pause that a wrong clock set far ahead does not count.
  return now >= Date.parse(state.renewAfter) && (now >= pausedUntil || pausedUntil > now + PAUSE_MILLISECONDS);
}

function needsCheck({ checked = 0 }: Login): boolean {
  return Math.abs(Date.now() - checked) >= CHECK_MILLISECONDS;
}

interface Settings {
  url: string;
  /** The login's folder. */
  login: string;
  transport: Transport;
  cryptography: Cryptography;
}

/** Keeps a login's credential fresh. Any number of processes may do so at once, and each may die at any point. */
export class LoginRenewer implements Renewer {
  readonly #settings: Settings;
  readonly #store: LoginStore;
  #login: Login;
  #renewing?: Promise<void>;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#store = new LoginStore(settings.login);
    const login = this.#store.read();
    if (!login) throw notLoggedIn(settings.url);
    this.#login = login;
  }

  async current(): Promise<Credential> {
    if (isDue(this.#login) || needsCheck(this.#login)) {
      await (this.#renewing ??= this.#renew().finally(() => (this.#renewing = undefined)));
    }
    return credentialOf(this.#login);
  }

  async after(refused: Credential): Promise<Credential | undefined> {
    const { token, next } = this.#update(() => undefined);
    if (refused.token === next?.token) return undefined;
    if (refused.token === token && next) await this.rotate().catch(() => undefined);
    const latest = this.#update(() => undefined);
    if (latest.token !== refused.token) return credentialOf(latest);
    // The gate may have taken the rotation, although its answers go on being lost.
    return latest.next && credentialOf({ ...latest, ...latest.next });
  }

  /** Replaces the token and the key, which renews them, or finishes the rotation that some process began. */
  async rotate(): Promise<Login> {
    const { token } = this.#login;
    const fresh = newSecrets(this.#settings.cryptography);
    const begun = this.#update((login) =>
      login.token === token && !login.next ? { ...login, next: fresh } : undefined,
    );
    const { url, next } = begun;
    if (begun.token !== token || !next) return begun;
    this.#store.flush();
    const state = await this.#ask(begun, next);
    const rotated = { url, ...next, state, checked: Date.now() };
    return this.#update((login) => (login.next?.token === next.token ? rotated : undefined));
  }

  /** A failure here is no reason to stop: the credential is good until it expires, and the gate says when it has. */
  async #renew(): Promise<void> {
    const saved = this.#update(() => undefined);
    if (!isDue(saved) && needsCheck(saved)) await this.#check(saved);
    if (!isDue(this.#login)) return;
    await this.rotate().catch(() => undefined);
    const checked = Date.now();
    this.#note(isDue, { checked, pausedUntil: checked + PAUSE_MILLISECONDS });
  }

  async #check({ token, state }: Login): Promise<void> {
    const { url, transport } = this.#settings;
    const isOurs = (value: unknown): value is CredentialState => isCredentialState(value) && value.key === state.key;
    const connection = new Connection({ url, token, transport, milliseconds: RENEWAL_MILLISECONDS, attempts: 1 });
    const { expires, renewAfter } = await connection.call("/api/v1/credential", undefined, isOurs).catch(() => state);
    const learned = { state: { ...state, expires, renewAfter }, checked: Date.now() };
    this.#note((login) => login.token === token && needsCheck(login), learned);
  }

  /** Where the folder cannot be written, only this process remembers it. */
  #note(applies: (login: Login) => boolean, change: Partial<Login>): void {
    try {
      this.#update((login) => (applies(login) ? { ...login, ...change } : undefined));
    } catch {
      if (applies(this.#login)) this.#login = { ...this.#login, ...change };
    }
  }

  #ask({ key, state: { ledger, agent, serial } }: Login, next: Secrets): Promise<CredentialState> {
    const { url, transport, cryptography } = this.#settings;
    const offer = offerOf(next, cryptography);
    const signature = cryptography.signerFromPem(key).sign(renewalMessage({ ledger, agent, serial, ...offer }));
    const request: RenewalRequest = { agent, serial, ...offer, signature };
    const isOurs = (value: unknown): value is CredentialState =>
      isCredentialState(value) && value.key === offer.key && value.agent === agent && value.ledger === ledger;
    const connection = new Connection({ url, transport, milliseconds: RENEWAL_MILLISECONDS, attempts: 2 });
    return connection.call("/api/v1/renewals", request, isOurs);
  }

  #update(change: (login: Login) => Login | undefined): Login {
    const { agent } = this.#login.state;
    const latest = this.#store.update((login) => (login.state.agent === agent ? change(login) : undefined));
    if (!latest) throw notLoggedIn(this.#settings.url);
    if (latest.state.agent === agent) return (this.#login = latest);
    const cause = `This machine has logged in again as ${latest.state.agent}, and is no longer ${agent}.`;
    throw new HoldfastError("unauthenticated", `${cause} Start this program again.`);
  }
}
