import { sha256Hex } from "../../core/crypto/hash.ts";
import type { Signer } from "../../core/crypto/signature.ts";

export interface ProvedRequest {
  ledger: string;
  method: string;
  path: string;
  body: string | Uint8Array;
}

export const REQUEST_PROOF = /^HoldfastKey (\S+) ([0-9]{1,12}) (\S+)$/;

export function requestMessage({ ledger, method, path, body }: ProvedRequest, seconds: number): string {
  return `holdfast/request/v1\n${ledger}\n${method} ${path}\n${seconds}\n${sha256Hex(body)}`;
}

/** The Authorization header by which an authority with a key file reads or proposes a motion. */
export function requestProof(request: ProvedRequest, signer: Signer, seconds: number): string {
  return `HoldfastKey ${signer.publicKey} ${seconds} ${signer.sign(requestMessage(request, seconds))}`;
}
