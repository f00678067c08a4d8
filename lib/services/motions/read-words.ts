import { saltedHash } from "../../core/transitions/seal.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { MotionBody, MotionText } from "../../core/records/motion.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { MotionRecord, OversightRecord } from "../../core/records/record.ts";
import type { ResolvedRequest } from "../../gate/schemas/motion.ts";
import { trajectoriesToErase } from "../subjects/find-subject.ts";
import { WORDS_WITHHELD } from "../../authoring/check-motion.ts";
import { mentionedByHold } from "../retention/mentioned-by-hold.ts";
import { maskedWords } from "../privacy/mask-words.ts";
import { readPayloads } from "../../ledger/read/parse.ts";

/** Words are stored beside the ledger, so they are believed only if they hash to what their record says. */
export function authenticText<Text>(
  record: { text?: string },
  payload: TextPayload<Text> | undefined,
): Text | undefined {
  return payload && saltedHash(payload.salt, payload.text) === record.text ? payload.text : undefined;
}

export async function wordsOf(ledger: Ledger, records: MotionRecord[]): Promise<(MotionText | undefined)[]> {
  const payloads = await ledger.store.payloads<TextPayload<MotionText>>(records.map(({ index }) => index));
  return records.map((record) => authenticText(record, payloads.get(record.index)));
}

/** The trajectories whose values and subjects a motion's words and comments may mention. */
export async function mentionedBy(
  ledger: Ledger,
  body: MotionBody | ResolvedRequest,
  words: Pick<MotionText, "cites"> | undefined,
): Promise<string[]> {
  const target = body.kind === "revocation" ? body.target : body;
  const cited = words?.cites?.map(({ trajectory }) => trajectory) ?? [];
  const named =
    body.kind === "erasure"
      ? await trajectoriesToErase(ledger.store, body, (await ledger.currentHead()).tree.size)
      : "trajectory" in target
        ? [target.trajectory]
        : [];
  const hold = body.kind === "release" ? ledger.head.governance.holds.byId.get(body.hold) : undefined;
  const held = hold ? await mentionedByHold(ledger, hold.record.target) : [];
  return [...new Set([...named, ...held, ...cited])];
}

/** A motion's title or reason, as it may be shown. */
export async function maskedPart(
  ledger: Ledger,
  { body, index }: MotionRecord,
  words: MotionText,
  part: "title" | "reason",
): Promise<string> {
  return maskedWords(ledger, words[part], { index, trajectories: await mentionedBy(ledger, body, words) });
}

export async function titleOf(ledger: Ledger, record: MotionRecord, words: MotionText | undefined): Promise<string> {
  const { body } = record;
  const title = words && (await maskedPart(ledger, record, words, "title"));
  if (body.kind === "erasure" && (title === undefined || title === WORDS_WITHHELD)) {
    // A page may show no other title than the one that is signed, so this is only for one that nobody can sign.
    const target = "trajectory" in body ? body.trajectory : "one subject";
    if (ledger.head.governance.motions.get(record.id)?.closed) return `Erase the content of ${target}`;
  }
  return title ?? `Untitled ${body.kind}`;
}

const ABSENT = "(erased, or not what the record hashed)";

/** What a person wrote beside a record, if it is still there and is what the record commits to. */
async function readText<Text extends MotionText | string>(
  ledger: Ledger,
  record: MotionRecord | OversightRecord,
): Promise<Text | undefined> {
  const payload = (await readPayloads<TextPayload<Text>>(ledger, [record.index])).get(record.index);
  try {
    return authenticText(record, payload);
  } catch {
    return undefined;
  }
}

/** A disposition's note or a reveal's reason, masked by the labels of the steps that it is about. */
export async function maskedNote(ledger: Ledger, record: OversightRecord, steps: number[]): Promise<string> {
  if (record.text === undefined) return "";
  const note = await readText<string>(ledger, record);
  if (note === undefined) return ABSENT;
  return maskedWords(ledger, note, { index: record.index, trajectories: await ledger.store.chainsAt(steps) });
}

/** Empty for an exception, which the gate opens without words. */
export async function maskedTitle(ledger: Ledger, record: MotionRecord): Promise<string> {
  if (record.text === undefined) return "";
  const words = await readText<MotionText>(ledger, record);
  if (words === undefined) return ABSENT;
  return titleOf(ledger, record, words);
}
