import { eddsa, edwards, type EdDSA } from "@noble/curves/abstract/edwards.js";
import { ecdsa, weierstrass, type ECDSA } from "@noble/curves/abstract/weierstrass.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";

// The library's ready-made modules set up several curves and protocols as they load, which every command and hook would
// wait for. These two are built on first use, from the same code. A test compares their parameters with the library's.

/** RFC 8032, 5.1. */
const EDWARDS25519 = {
  p: 0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffedn,
  n: 0x1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3edn,
  h: 8n,
  a: 0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffecn,
  d: 0x52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3n,
  Gx: 0x216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51an,
  Gy: 0x6666666666666666666666666666666666666666666666666666666666666658n,
};

/** NIST SP 800-186. */
const P256 = {
  p: 0xffffffff00000001000000000000000000000000ffffffffffffffffffffffffn,
  n: 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n,
  h: 1n,
  a: 0xffffffff00000001000000000000000000000000fffffffffffffffffffffffcn,
  b: 0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604bn,
  Gx: 0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296n,
  Gy: 0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5n,
};

let builtEd25519: EdDSA | undefined;
let builtP256: ECDSA | undefined;

export function ed25519(): EdDSA {
  return (builtEd25519 ??= eddsa(edwards(EDWARDS25519), sha512, { adjustScalarBytes: prune }));
}

export function p256(): ECDSA {
  return (builtP256 ??= ecdsa(weierstrass(P256), sha256));
}

/** RFC 8032, 5.1.5, step 2. */
function prune(digest: Uint8Array): Uint8Array<ArrayBuffer> {
  const scalar = Uint8Array.from(digest);
  scalar[0] = scalar[0]! & 0b1111_1000;
  scalar[31] = (scalar[31]! & 0b0111_1111) | 0b0100_0000;
  return scalar;
}
