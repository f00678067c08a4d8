import { fingerprint } from "../../core/crypto/keys.ts";

export interface KeyView {
  key: string;
  kind: "passkey" | "key file";
  fingerprint: string;
}

export function keyViewOf(key: string): KeyView {
  return { key, kind: key.startsWith("passkey:") ? "passkey" : "key file", fingerprint: fingerprint(key) };
}
