import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { PASSWORD_LENGTH, signInError } from "./problems.ts";

/** One of OWASP's equivalent scrypt settings: 32 MiB. A stored hash names its own, so these can be raised. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const STORED = /^scrypt:(\d+):(\d+):(\d+):([\w-]{22}):([\w-]{43})$/;

function derive(password: string, salt: Buffer, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they spell an accented letter.
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const length = [...password].length;
  if (length < PASSWORD_LENGTH.least || length > PASSWORD_LENGTH.most) throw signInError("bad_password");
  const salt = randomBytes(16);
  const key = await derive(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt.toString("base64url"), key.toString("base64url")].join(":");
}

/** With no stored hash it does the same work, so the time taken does not tell who has an account. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt, key] = STORED.exec(stored ?? "") ?? [];
  if (salt === undefined || key === undefined) {
    await derive(password, randomBytes(16), COST);
    return false;
  }
  const derived = await derive(password, Buffer.from(salt, "base64url"), { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, "base64url"));
}
