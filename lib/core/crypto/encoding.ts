import { base64, base64urlnopad } from "@scure/base";
import { HoldfastError } from "../records/errors.ts";
import { NodeBuffer } from "./platform.ts";

const encoder = new TextEncoder();
const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const HEX_VALUES = Int8Array.from({ length: 128 }, (_, code) => "0123456789abcdef".indexOf(String.fromCharCode(code)));

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function bytesOf(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? utf8(data) : data;
}

export function toHex(bytes: Uint8Array): string {
  if (NodeBuffer) return NodeBuffer.from(bytes).toString("hex");
  let text = "";
  for (const byte of bytes) text += HEX_PAIRS[byte];
  return text;
}

/** Lower case only. Like every decoder here, it takes one spelling of a value, so equal bytes mean equal text. */
export function fromHex(text: string): Uint8Array {
  if (text.length % 2 !== 0) throw new HoldfastError("invalid", "The hex text has an odd number of digits.");
  return readHex(text, new Uint8Array(text.length / 2), 0);
}

/** Decodes an even number of digits into bytes that exist, as allocating them costs more than decoding. */
export function readHex(text: string, bytes: Uint8Array, offset: number): Uint8Array {
  for (let at = 0, count = text.length >> 1; at < count; at++) {
    const byte = ((HEX_VALUES[text.charCodeAt(2 * at)] ?? -1) << 4) | (HEX_VALUES[text.charCodeAt(2 * at + 1)] ?? -1);
    if (byte < 0) throw new HoldfastError("invalid", "The text is not lower-case hex.");
    bytes[offset + at] = byte;
  }
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  return base64.encode(bytes);
}

export function toBase64Url(bytes: Uint8Array): string {
  return base64urlnopad.encode(bytes);
}

/** Standard alphabet, padded. */
export function fromBase64(text: string): Uint8Array {
  try {
    return base64.decode(text);
  } catch {
    throw new HoldfastError("invalid", "The text is not padded base64.");
  }
}

/** URL alphabet, unpadded. */
export function fromBase64Url(text: string): Uint8Array {
  try {
    return base64urlnopad.decode(text);
  } catch {
    throw new HoldfastError("invalid", "The text is not unpadded base64url.");
  }
}

/** One byte for each character. */
export function fromBinaryString(binary: string): Uint8Array {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function concatBytes(...parts: Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Takes the same time wherever the two differ. Their lengths are not hidden. */
export function equalBytes(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  let difference = 0;
  for (let at = 0; at < left.length; at++) difference |= left[at]! ^ right[at]!;
  return difference === 0;
}
