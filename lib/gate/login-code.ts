import type { PublicCredential } from "../core/records/enrolment.ts";
import { possessionMessage } from "../core/records/enrolment-messages.ts";
import { sha256Hex } from "../core/crypto/hash.ts";

/** RFC 8628, 6.1: with no vowels it spells no word, and no letter looks like a digit. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";
const CODE_LENGTH = 10;

/** The laptop and the page each compute it, so equal codes show that the person signs for that laptop's key. */
export function loginCode(credential: PublicCredential): string {
  const base = BigInt(CODE_LETTERS.length);
  let rest = BigInt(`0x${sha256Hex(possessionMessage(credential))}`);
  let letters = "";
  for (; letters.length < CODE_LENGTH; rest /= base) letters += CODE_LETTERS[Number(rest % base)];
  return inGroups(letters);
}

/** A code as somebody typed it, in any case and with any separators. Undefined if it can be no code. */
export function readLoginCode(typed: string): string | undefined {
  const letters = typed.toUpperCase().replace(/[\s\p{Pd}]/gu, "");
  const isCode = letters.length === CODE_LENGTH && [...letters].every((letter) => CODE_LETTERS.includes(letter));
  return isCode ? inGroups(letters) : undefined;
}

function inGroups(letters: string): string {
  return `${letters.slice(0, CODE_LENGTH / 2)}-${letters.slice(CODE_LENGTH / 2)}`;
}
