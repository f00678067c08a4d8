import { HoldfastError } from "../records/errors.ts";

export type CoseMap = Map<number, number | Uint8Array>;

const MAJOR = { unsigned: 0, negative: 1, bytes: 2, map: 5 };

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
