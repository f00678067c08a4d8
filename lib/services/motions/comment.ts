import type { Ledger } from "../../ledger/ledger.ts";
import { commentKey, unseal } from "../../ledger/read/store.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { OversightRecord } from "../../core/records/record.ts";
import { maskedText } from "../privacy/mask-content.ts";
import { readMotion } from "./read-motion.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { nameAt } from "../people/names.ts";
import { authenticText, trajectoriesOf } from "./read-words.ts";

const MOST_COMMENTS = 500;

export interface Comment {
  index: number;
  time: string;
  name: string;
  /** Absent if it was erased with a trajectory, or altered. */
  text?: string;
}

export async function addComment(
  ledger: Ledger,
  { motion: id, person, text }: { motion: string; person: string; text: string },
): Promise<{ index: number }> {
  const { motion } = await readMotion(ledger, id);
  if ((await ledger.store.rows({ key: commentKey(id) })).length >= MOST_COMMENTS) {
    throw new HoldfastError("too_large", `A motion takes at most ${MOST_COMMENTS} comments.`);
  }
  // Talk of an exception may quote its action, so it goes when that trajectory is erased.
  const { body } = motion.record;
  const about = body.kind === "exception" ? body.trajectory : undefined;
  const act = { kind: "comment", motion: id } as const;
  const { index } = await recordOversight(ledger, { act, person, note: text, about, key: commentKey(id) });
  return { index };
}

export async function commentsOn(ledger: Ledger, id: string): Promise<Comment[]> {
  const { motion, answer } = await readMotion(ledger, id);
  const trajectories = trajectoriesOf(motion.record.body, { title: "", reason: "", cites: answer.cites });
  const records = (await ledger.store.rows({ key: commentKey(id) })).map(
    (row) => unseal(row).record as OversightRecord,
  );
  const payloads = await ledger.store.payloads<TextPayload<string>>(records.map(({ index }) => index));
  const comments: Comment[] = [];
  for (const record of records) {
    const { index, time, person = "The operator" } = record;
    const written = authenticText(record, payloads.get(index));
    const text = written && (await maskedText(ledger, written, trajectories));
    comments.push({ index, time, name: nameAt(ledger.head.governance, person, index), text });
  }
  return comments;
}
