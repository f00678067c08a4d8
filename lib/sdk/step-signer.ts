import { canonicalJson } from "../core/crypto/canonical.ts";
import type { Signer } from "../core/crypto/signature.ts";
import { stepMessage } from "../core/crypto/step-message.ts";
import type { Step } from "../core/records/step.ts";
import { isPolicyInForce } from "./answers.ts";
import type { Connection, Credential, Signing } from "./connection.ts";
import type { Cryptography } from "./cryptography.ts";

/** Where short-lived processes keep what they have learned of the gate. */
export interface Memory {
  read(name: string): string | undefined;
  write(name: string, text: string): void;
}

/** What the gate said of a key. */
interface Learned {
  key: string;
  ledger: string;
  isListed: boolean;
  time: number;
}

const NOTE = "signing";
/** A key that waits for its amendment is asked about this often. */
const UNLISTED_MILLISECONDS = 60_000;

/** Signs the steps of one connection, if its credential has a key. */
export class StepSigner implements Signing {
  readonly #cryptography: Cryptography;
  readonly #memory?: Memory;
  #signer?: Signer & { pem: string };
  #learned?: Learned;

  constructor(cryptography: Cryptography, memory?: Memory) {
    this.#cryptography = cryptography;
    this.#memory = memory;
  }

  async sign(step: Step, context: { credential: Credential; connection: Connection; afresh: boolean }): Promise<Step> {
    const { key: pem, isKeyOptional } = context.credential;
    if (pem === undefined) return step;
    const { sha256Hex, randomHex, signerFromPem } = this.#cryptography;
    if (this.#signer?.pem !== pem) this.#signer = { ...signerFromPem(pem), pem };
    const { publicKey: key, sign } = this.#signer;
    let { ledger } = context.credential;
    if (ledger === undefined) {
      const learned = (context.afresh ? undefined : this.#recall(key)) ?? (await this.#learn(key, context.connection));
      if (!learned.isListed && isKeyOptional) return step;
      ledger = learned.ledger;
    }
    const nonce = randomHex(16);
    // The gate hashes the action as JSON brings it there.
    const action = sha256Hex(nonce + canonicalJson(JSON.parse(JSON.stringify(step.action))));
    const signature = sign(stepMessage({ ...step, ledger, type: step.action.type, action }));
    return { ...step, signed: { key, nonce, signature } };
  }

  #recall(key: string): Learned | undefined {
    const learned = (this.#learned ??= JSON.parse(this.#memory?.read(NOTE) || "null") as Learned | undefined);
    if (learned?.key !== key) return undefined;
    return learned.isListed || Math.abs(Date.now() - learned.time) < UNLISTED_MILLISECONDS ? learned : undefined;
  }

  async #learn(key: string, connection: Connection): Promise<Learned> {
    const { ledger, agent } = await connection.call("/api/v1/policy", undefined, isPolicyInForce);
    this.#learned = { key, ledger, isListed: agent.keys?.includes(key) ?? false, time: Date.now() };
    this.#memory?.write(NOTE, JSON.stringify(this.#learned));
    return this.#learned;
  }
}
