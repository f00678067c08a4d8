import { generateKeyPairSync, randomBytes } from "node:crypto";
import { encodeCBOR } from "@levischuck/tiny-cbor";
import type { Browser, Page } from "@playwright/test";
import { encodePasskey } from "../../lib/core/crypto/passkey.ts";

/** A passkey for `localhost` that is made ahead, so that a founding policy can list its `key`. */
export function newPasskey(): { key: string; privateKey: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const { x, y } = publicKey.export({ format: "jwk" });
  const bytes = (text = "") => new Uint8Array(Buffer.from(text, "base64url"));
  const cose = new Map<number, number | Uint8Array>().set(1, 2).set(3, -7).set(-1, 1);
  return {
    key: encodePasskey(encodeCBOR(cose.set(-2, bytes(x)).set(-3, bytes(y)))),
    privateKey: privateKey.export({ format: "der", type: "pkcs8" }).toString("base64"),
  };
}

export type Passkey = ReturnType<typeof newPasskey> & { isDiscoverable?: boolean };

export interface Device {
  page: Page;
  /** Whether its owner passes the fingerprint or PIN check. */
  setVerified: (isUserVerified: boolean) => Promise<unknown>;
}

/** Gives a page one of Chromium's virtual authenticators, which keeps passkeys and signs without a prompt. */
export async function withAuthenticator(page: Page, passkey?: Passkey): Promise<Device> {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  if (passkey) {
    const [credentialId, userHandle] = [randomBytes(16).toString("base64"), randomBytes(16).toString("base64")];
    const { privateKey, isDiscoverable: isResidentCredential = true } = passkey;
    await session.send("WebAuthn.addCredential", {
      authenticatorId,
      credential: { credentialId, userHandle, privateKey, rpId: "localhost", isResidentCredential, signCount: 0 },
    });
  }
  return {
    page,
    setVerified: (isUserVerified) => session.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified }),
  };
}

/** Somebody's own device: its own cookies and its own passkeys. Close `page.context()` when done. */
export async function newDevice(browser: Browser, passkey?: Passkey): Promise<Device> {
  return withAuthenticator(await (await browser.newContext()).newPage(), passkey);
}
