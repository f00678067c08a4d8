import { HoldfastError } from "../records/errors.ts";
import { p256 } from "./curves.ts";
import { verifierOf, type Verify } from "./ed25519.ts";
import { concatBytes, toHex } from "./encoding.ts";
import { sha256Hex } from "./hash.ts";
import { fromBigEndian, modularPower } from "./integers.ts";
import { encodeEd25519Key } from "./signature.ts";

type CoseMap = Map<number, number | Uint8Array>;

const MAJOR = { unsigned: 0, negative: 1, bytes: 2, map: 5 };

export interface CoseKey {
  /** The same for the same key material, however it was encoded. */
  identity: string;
  verify: Verify;
}

/** RFC 9053 and RFC 8230. The negative labels mean different things for each key type. */
const LABEL = { keyType: 1, algorithm: 3, curve: -1, x: -2, y: -3, modulus: -1, exponent: -2 };
const KEY_TYPE = { octetPair: 1, ellipticCurve: 2, rsa: 3 };
const ALGORITHM = { es256: -7, edDsa: -8, rs256: -257 };
const CURVE = { p256: 1, ed25519: 6 };
const SHA256_DIGEST_INFO = "3031300d060960864801650304020105000420";

/** Throws for anything but a sound ES256, EdDSA or RS256 key. Votes are few, so portable code serves everywhere. */
export function parseCoseKey(bytes: Uint8Array): CoseKey {
  const map = decodeCoseMap(bytes);
  const is = (keyType: number, algorithm: number): boolean =>
    map.get(LABEL.keyType) === keyType && map.get(LABEL.algorithm) === algorithm;
  if (is(KEY_TYPE.ellipticCurve, ALGORITHM.es256) && map.get(LABEL.curve) === CURVE.p256) return es256Key(map);
  if (is(KEY_TYPE.octetPair, ALGORITHM.edDsa) && map.get(LABEL.curve) === CURVE.ed25519) return edDsaKey(map);
  if (is(KEY_TYPE.rsa, ALGORITHM.rs256)) return rs256Key(map);
  throw new HoldfastError("invalid", "The passkey's algorithm is not ES256, EdDSA or RS256.");
}

function es256Key(map: CoseMap): CoseKey {
  const point = concatBytes(Uint8Array.of(4), bytesAt(map, LABEL.x, 32), bytesAt(map, LABEL.y, 32));
  p256().Point.fromBytes(point).assertValidity();
  return {
    identity: `p256:${toHex(point)}`,
    // Authenticators do not normalise S.
    verify: (message, signature) => p256().verify(signature, message, point, { format: "der", lowS: false }),
  };
}

function edDsaKey(map: CoseMap): CoseKey {
  const publicKey = bytesAt(map, LABEL.x, 32);
  return { identity: encodeEd25519Key(publicKey), verify: verifierOf(publicKey) };
}

function rs256Key(map: CoseMap): CoseKey {
  const modulus = fromBigEndian(bytesAt(map, LABEL.modulus));
  const exponent = fromBigEndian(bytesAt(map, LABEL.exponent));
  const bits = modulus.toString(2).length;
  if (
    bits < 2048 ||
    bits > 8192 ||
    modulus % 2n === 0n ||
    exponent < 3n ||
    exponent >= 2n ** 32n ||
    exponent % 2n === 0n
  ) {
    throw new HoldfastError("invalid", "The passkey is not a sound RSA key of 2,048 to 8,192 bits.");
  }
  const length = Math.ceil(bits / 8);
  return {
    // Whoever can sign for one exponent can sign for all of them.
    identity: `rsa:${modulus.toString(16)}`,
    // RFC 8017, 8.2.2: the padding is built and compared whole, never parsed.
    verify(message: Uint8Array, signature: Uint8Array): boolean {
      if (signature.length !== length) return false;
      const signed = fromBigEndian(signature);
      const padded = `00${SHA256_DIGEST_INFO}${sha256Hex(message)}`.padStart(2 * (length - 2), "f");
      return signed < modulus && modularPower(signed, exponent, modulus) === BigInt(`0x0001${padded}`);
    },
  };
}

function bytesAt(map: CoseMap, label: number, length?: number): Uint8Array {
  const value = map.get(label);
  if (typeof value === "object" && (length === undefined || value.length === length)) return value;
  throw new HoldfastError("invalid", "The passkey lacks part of its public key.");
}

/** The CBOR that WebAuthn allows in a public key: one map from small integers to small integers and byte strings. */
export function decodeCoseMap(bytes: Uint8Array): CoseMap {
  let offset = 0;

  function take(length: number): Uint8Array {
    if (offset + length > bytes.length) throw malformed();
    return bytes.subarray(offset, (offset += length));
  }

  function readHead(): { major: number; argument: number } {
    const first = take(1)[0]!;
    const short = first & 31;
    if (short > 26) throw malformed();
    const argument = short < 24 ? short : take(2 ** (short - 24)).reduce((sum, byte) => sum * 256 + byte, 0);
    return { major: first >> 5, argument };
  }

  function readItem(): number | Uint8Array {
    const { major, argument } = readHead();
    if (major === MAJOR.unsigned) return argument;
    if (major === MAJOR.negative) return -1 - argument;
    if (major === MAJOR.bytes) return take(argument);
    throw malformed();
  }

  const head = readHead();
  if (head.major !== MAJOR.map) throw malformed();
  const map: CoseMap = new Map();
  while (map.size < head.argument) {
    const label = readItem();
    if (typeof label !== "number" || map.has(label)) throw malformed();
    map.set(label, readItem());
  }
  if (offset !== bytes.length) throw malformed();
  return map;
}

function malformed(): HoldfastError {
  return new HoldfastError("invalid", "The passkey is not a well-formed COSE key.");
}
