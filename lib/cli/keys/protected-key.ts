// A private key under a passphrase: PKCS#8 with PBES2, scrypt (RFC 7914) and AES-256-CBC, which OpenSSL reads too.
import { createCipheriv, createPrivateKey, randomBytes, scryptSync } from "node:crypto";
import { toHex } from "../../core/crypto/encoding.ts";
import { seedOf, signerFromPem } from "../../core/crypto/signature.ts";
import { PKCS8_PREFIX } from "../../core/crypto/ed25519.ts";

/** 28 MiB, filled eight times. OpenSSL refuses to read a key that takes more than 32 MiB. */
const COST = { N: 32_768, r: 7, p: 8 };
const OID = { pbes2: "2a864886f70d01050d", scrypt: "2b06010401da47040b", aes256Cbc: "60864801650304012a" };
const BLOCK = /-----BEGIN ENCRYPTED PRIVATE KEY-----([^-]*)-----END ENCRYPTED PRIVATE KEY-----/;
const PUBLIC_KEY_LINE = /^Public key: (ed25519:[\w-]{43})\s*$/m;

// Node reads this format, but writes only PBKDF2 at 2,048 rounds. No value here is longer than 255 bytes.
function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(body.length < 128 ? [tag, body.length] : [tag, 0x81, body.length]), body]);
}
const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const octets = (bytes: Buffer): Buffer => der(0x04, bytes);
const oid = (hex: string): Buffer => der(0x06, Buffer.from(hex, "hex"));
const integer = (value: number): Buffer =>
  der(0x02, Buffer.from(value < 128 ? [value] : [value >> 16, (value >> 8) & 255, value & 255]));

export function isProtected(text: string): boolean {
  return text.includes("BEGIN ENCRYPTED PRIVATE KEY");
}

/** The text of a key file. Its first line names the public key, so that a ledger can list it unopened. */
export function protectKey(pem: string, passphrase: string): string {
  const [salt, iv] = [randomBytes(16), randomBytes(16)];
  const cipher = createCipheriv("aes-256-cbc", scryptSync(passphrase.normalize("NFC"), salt, 32, COST), iv);
  const sealed = Buffer.concat([cipher.update(PKCS8_PREFIX + toHex(seedOf(pem)), "hex"), cipher.final()]);
  const derivation = sequence(oid(OID.scrypt), sequence(octets(salt), ...[COST.N, COST.r, COST.p].map(integer)));
  const scheme = sequence(oid(OID.pbes2), sequence(derivation, sequence(oid(OID.aes256Cbc), octets(iv))));
  return [
    `Public key: ${signerFromPem(pem).publicKey}`,
    "-----BEGIN ENCRYPTED PRIVATE KEY-----",
    ...sequence(scheme, octets(sealed))
      .toString("base64")
      .match(/.{1,64}/g)!,
    "-----END ENCRYPTED PRIVATE KEY-----\n",
  ].join("\n");
}

/** The plain PEM. Undefined for a wrong passphrase or a damaged key, which the format cannot tell apart. */
export function unprotectKey(text: string, passphrase: string): string | undefined {
  const key = Buffer.from(BLOCK.exec(text)?.[1] ?? "", "base64");
  try {
    const opened = createPrivateKey({ key, format: "der", type: "pkcs8", passphrase: passphrase.normalize("NFC") });
    return opened.export({ format: "pem", type: "pkcs8" }).toString();
  } catch {
    return undefined;
  }
}

/** Absent from a key that another program protected. */
export function statedPublicKey(text: string): string | undefined {
  return PUBLIC_KEY_LINE.exec(text)?.[1];
}
