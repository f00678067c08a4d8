import { canonicalJson } from "../crypto/canonical.ts";
import { MAX_JSON_DEPTH, parseStrictJson } from "../crypto/strict-json.ts";
import { isHoldfastError } from "../records/errors.ts";
import { isJsonObject, type JsonObject } from "../records/json.ts";

/** A line whose record can be hashed. Nothing more is known of it. */
export interface ReadLine {
  fields: JsonObject;
  record: JsonObject;
  bytes: string;
}

export const NOT_JSON = "It is not JSON.";
const PLAIN_START = '{"record":';
/** A line wraps what a request may nest. */
const LINE_DEPTH = MAX_JSON_DEPTH + 8;

/** The line, or a sentence on why it cannot be read. */
export function readLine(line: string): ReadLine | string {
  try {
    const fields: unknown = JSON.parse(line);
    if (!isJsonObject(fields) || !isJsonObject(fields.record)) return "It holds no record.";
    const bytes = canonicalJson(fields.record);
    // Canonical text has no duplicate key, which could show a reader one verdict and the verifier another.
    if (!isPlain(line, bytes)) parseStrictJson(line, { maxDepth: LINE_DEPTH });
    return { fields, record: fields.record, bytes };
  } catch (error) {
    return isHoldfastError(error) ? error.message : NOT_JSON;
  }
}

function isPlain(line: string, bytes: string): boolean {
  const end = PLAIN_START.length + bytes.length;
  return line.length === end + 1 && line.startsWith(PLAIN_START) && line.slice(PLAIN_START.length, end) === bytes;
}
