import { isJsonObject, type JsonObject } from "../records/json.ts";
import { type Bytes, linesOf } from "./lines.ts";
import type { RecordOptions } from "./records.ts";
import type { Trust, Verification } from "./result.ts";
import { Verifier } from "./verifier.ts";

type Options = Pick<RecordOptions, "onRecord">;

/**
 * Verifies a file as it was saved. Give a function if the file can be read twice: a bundle that does not mark where its
 * trajectories end is then scanned for that first, so that they need not all stay in memory.
 */
export async function verifyBundle(
  source: Bytes | (() => Bytes),
  trust: Trust,
  options: Options = {},
): Promise<Verification> {
  const lastIndexes = new Map<string, number>();
  const verifier = new Verifier(trust, { ...options, lastIndexes });
  if (typeof source === "function") await findLastIndexes(source(), lastIndexes);
  for await (const lines of linesOf(typeof source === "function" ? source() : source)) {
    for (const line of lines) verifier.line(line);
  }
  return verifier.finish();
}

async function findLastIndexes(bytes: Bytes, lastIndexes: Map<string, number>): Promise<void> {
  let hasHeader = false;
  for await (const lines of linesOf(bytes)) {
    for (const line of lines) {
      if (line.trim() === "") continue;
      if (!hasHeader) {
        const { holdfast, marked, selection } = objectIn(line);
        if (holdfast === undefined || marked || selection) return;
        hasHeader = true;
      }
      const { chain, index } = placeIn(line);
      if (typeof chain === "string" && typeof index === "number") lastIndexes.set(chain, index);
    }
  }
}

/** Mostly without parsing the line: a name that it holds only once can only be the record's own. */
function placeIn(line: string): JsonObject {
  const found = line.match(/"chain":"[^"]*"|"index":\d+/g);
  const place = found?.length === 2 ? objectIn(`{${found.join()}}`) : objectIn(line).record;
  return isJsonObject(place) ? place : {};
}

function objectIn(line: string): JsonObject {
  try {
    const value: unknown = JSON.parse(line);
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}
