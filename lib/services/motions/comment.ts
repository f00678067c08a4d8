import type { MotionBody } from "../../core/records/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { erasureOf } from "../../ledger/read/erasures.ts";
import { commentKey, unseal } from "../../ledger/read/store.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { OversightRecord } from "../../core/records/record.ts";
import { maskedWords } from "../privacy/mask-words.ts";
import { seesTime } from "../../ledger/sight/sight.ts";
import { readMotion } from "./read-motion.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { nameAt } from "../people/names.ts";
import { authenticText, mentionedBy } from "./read-words.ts";

const MOST_COMMENTS = 500;

export interface Comment {
  index: number;
  time: string;
  name: string;
  /** Absent if it was erased with a trajectory, or altered. */
  text?: string;
}

async function isCarriedOut(ledger: Ledger, body: MotionBody): Promise<boolean> {
  if (body.kind !== "erasure") return false;
  if ("subject" in body) return ledger.head.governance.erasedSubjects.has(body.subject);
  return (await erasureOf(ledger, body.trajectory)) !== undefined;
}

export async function addComment(
  ledger: Ledger,
  { motion: id, person, text }: { motion: string; person: string; text: string },
): Promise<{ index: number }> {
  const { motion, answer } = await readMotion(ledger, id);
  if ((await ledger.store.rows({ key: commentKey(id) })).length >= MOST_COMMENTS) {
    throw new HoldfastError("too_large", `A motion takes at most ${MOST_COMMENTS} comments.`);
  }
  const { body } = motion.record;
  if (await isCarriedOut(ledger, body)) {
    throw new HoldfastError(
      "closed",
      "This erasure takes no more comments: Holdfast could no longer cut the erased values out of them.",
    );
  }
  // Talk of an exception may quote its action, so it goes when that trajectory is erased.
  const scope =
    body.kind === "exception"
      ? { about: [body.trajectory] }
      : { mentions: { trajectories: await mentionedBy(ledger, body, answer) } };
  const act = { kind: "comment", motion: id } as const;
  const { index } = await recordOversight(ledger, { act, person, note: text, key: commentKey(id), ...scope });
  return { index };
}

export async function commentsOn(ledger: Ledger, id: string): Promise<Comment[]> {
  const { motion, answer } = await readMotion(ledger, id);
  const trajectories = await mentionedBy(ledger, motion.record.body, answer);
  const records = (await ledger.store.rows({ key: commentKey(id) }))
    .map((row) => unseal(row).record as OversightRecord)
    .filter((record) => seesTime(ledger.sight, record) || record.person === ledger.sight?.person);
  const payloads = await ledger.store.payloads<TextPayload<string>>(records.map(({ index }) => index));
  const comments: Comment[] = [];
  for (const record of records) {
    const { index, time, person = "The operator" } = record;
    const written = authenticText(record, payloads.get(index));
    const text = written && (await maskedWords(ledger, written, { index, trajectories }));
    comments.push({ index, time, name: nameAt(ledger.head.governance, person, index), text });
  }
  return comments;
}
