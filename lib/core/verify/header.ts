import { type Checkpoint, parseCheckpoint } from "../crypto/checkpoint.ts";
import { parseStrictJson } from "../crypto/strict-json.ts";
import { messageOf } from "../records/errors.ts";
import { isJsonObject, type Json } from "../records/json.ts";
import {
  type Bounds,
  BUNDLE_VERSION,
  type ChainHead,
  type EarlierCheckpoint,
  type Period,
  type Selection,
} from "./bundle.ts";
import type { Findings } from "./findings.ts";
import { notABundle } from "./lines.ts";
import { count, either, hash, listOf, object, optional, text, time } from "./shape-parts.ts";
import { id } from "./step-shape.ts";

/** As much of the first line as could be read. */
export interface ParsedHeader {
  note?: string;
  checkpoint?: Checkpoint;
  selection?: Selection;
  earlier: EarlierCheckpoint[];
}

const bounds = { before: optional(time), teams: optional(listOf(id)) };
const selectionShape = object<Selection>({
  asked: either(
    object<{ trajectory: string } & Bounds>({ trajectory: id, ...bounds }),
    object<Period & Bounds>({ from: optional(time), to: optional(time), ...bounds }),
  ),
  heads: listOf(object<ChainHead>({ chain: text, index: count, root: hash })),
  rest: listOf(hash),
  signature: text,
});
const earlierShape = listOf(object<EarlierCheckpoint>({ checkpoint: text, proof: listOf(hash) }));

/** Throws `invalid` if the file is no bundle at all. A bundle with a bad first line fails instead. */
export function readHeader(line: string, findings: Findings): ParsedHeader {
  let header: Json;
  try {
    header = parseStrictJson(line.trim());
  } catch {
    if (!/^\s*\{\s*"(?:holdfast"\s*:\s*1\b|checkpoint"\s*:\s*"holdfast\/)/.test(line)) {
      throw notABundle("its first line is not a whole JSON object");
    }
    findings.fail(
      "cut",
      "The first line is cut short or damaged, so the bundle has no checkpoint.",
      undefined,
      findings.line,
    );
    return { earlier: [] };
  }
  if (!isJsonObject(header) || header.holdfast === undefined) {
    const isHeadless = isJsonObject(header) && isJsonObject(header.record);
    throw notABundle(isHeadless ? "it starts with a record, and lacks the line with the checkpoint" : NO_HEADER);
  }
  if (header.holdfast !== BUNDLE_VERSION) {
    throw notABundle(`this release reads version ${BUNDLE_VERSION}, and the file has another`);
  }

  const earlier = earlierShape(header.earlier) === undefined ? (header.earlier as unknown as EarlierCheckpoint[]) : [];
  const opening: ParsedHeader = { earlier };
  if (header.selection !== undefined) {
    if (selectionShape(header.selection) === undefined) opening.selection = header.selection as unknown as Selection;
    else findings.fail("selection", "The first line's selection is malformed, so the bundle is read as a whole one.");
  }
  try {
    const note = typeof header.checkpoint === "string" ? header.checkpoint : "";
    return { ...opening, note, checkpoint: parseCheckpoint(note) };
  } catch (error) {
    findings.fail("checkpoint", `The checkpoint cannot be read. ${messageOf(error)}`);
    return opening;
  }
}

const NO_HEADER = 'its first line lacks "holdfast": 1';
