import { saltedHash } from "../../core/transitions/seal.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { MotionBody, MotionText } from "../../core/records/motion.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { MotionRecord } from "../../core/records/record.ts";
import { maskedText } from "../privacy/masked-content.ts";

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

/** The trajectories whose labels a motion's words and comments may mention. */
export function trajectoriesOf(body: MotionBody, words: MotionText | undefined): string[] {
  const subject = body.kind === "revocation" ? body.target : body;
  const cited = words?.cites?.map(({ trajectory }) => trajectory) ?? [];
  return [...new Set("trajectory" in subject ? [subject.trajectory, ...cited] : cited)];
}

export async function titleOf(ledger: Ledger, { body }: MotionRecord, words: MotionText | undefined): Promise<string> {
  return words ? maskedText(ledger, words.title, trajectoriesOf(body, words)) : `Untitled ${body.kind}`;
}

/** The gate opens an exception with no words of its own. */
export function exceptionTitle({ agent, effect }: { agent: string; effect: string }): string {
  return `Let ${agent} ${effect}, once`;
}
