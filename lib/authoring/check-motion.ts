// What a signer checks before it signs a vote. The browser and the command line both run it.
import { motionDigest } from "../core/governance/motions.ts";
import { isStop } from "../core/governance/tally.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { MotionText, VoteChoice } from "../core/records/motion.ts";
import type { MotionRecord } from "../core/records/record.ts";
import { saltedHash } from "../core/transitions/seal.ts";

/** All that a motion's digest covers, the digest that the server claims, and the words behind `text`. */
export type Signable = Pick<MotionRecord, "id" | "version" | "body" | "proposer" | "text" | "digest"> &
  Partial<MotionText> & {
    ledger: string;
    salt?: string;
    /** The action that is shown for an exception. It comes with its salt unless some of it is masked or cut. */
    escalated?: { action?: unknown; salt?: string };
  };

export const WORDS_LOST = "The proposer's words are missing, or do not match their hash on the ledger.";
export const WORDS_WITHHELD = "(Not shown: it may quote an erased value, which can no longer be found to mask it.)";

const MARKERS = /(?:\[masked:[\w.:@-]+\])+/;

export function hasLostWords({ text, title }: Pick<Signable, "text" | "title">): boolean {
  return text !== undefined && title === undefined;
}

/** Nobody approves what they could not read, save a stop: that only takes authority away, and must stay decidable. */
export function maySignWithoutWords({ body }: Pick<Signable, "body">, vote: VoteChoice): boolean {
  return vote === "reject" || isStop(body);
}

/** Is `shown` the text, but for stretches that a mask replaces? */
function isMaskOf(shown: string, text: string): boolean {
  if (shown === text || shown === WORDS_WITHHELD) return true;
  const [first = "", ...others] = shown.split(MARKERS);
  const last = others.pop();
  if (last === undefined || !text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of others) {
    const found = text.indexOf(piece, at + 1);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length > at && text.endsWith(last);
}

function textsOf({ title, reason, cites = [] }: Partial<MotionText>): (string | undefined)[] {
  return [title, reason, ...cites.flatMap(({ trajectory, step }) => [trajectory, step])];
}

function shows(shown: MotionText, motion: Signable): boolean {
  const [seen, signed] = [textsOf(shown), textsOf(motion)];
  return seen.length === signed.length && signed.every((text, at) => text !== undefined && isMaskOf(seen[at]!, text));
}

/**
 * The digest of the motion as it was shown, so that a server that shows one motion gets no signature for another.
 * `shown` is for a page, which has the words only masked. Without `vote`, nothing is about to be signed.
 */
export function checkedDigest(
  motion: Signable,
  { vote, shown }: { vote?: VoteChoice; shown?: MotionText } = {},
): string {
  const { title, reason, cites, salt = "", text } = motion;
  const digest = motionDigest(motion.ledger, motion);
  if (digest !== motion.digest) throw refusal("The motion's digest is not that of the motion that was shown.");
  const { body, escalated } = motion;
  if (
    escalated?.salt !== undefined &&
    (body.kind !== "exception" || saltedHash(escalated.salt, escalated.action ?? null) !== body.action)
  ) {
    throw refusal("The server showed another action than the motion admits.");
  }
  const hasWords = title !== undefined || reason !== undefined || cites !== undefined;
  if ((hasWords && saltedHash(salt, { title, reason, cites }) !== text) || (shown && !shows(shown, motion))) {
    throw refusal("The title, reason or cited steps that were shown are not those that the motion's digest covers.");
  }
  if (vote && hasLostWords(motion) && !maySignWithoutWords(motion, vote)) {
    throw refusal(`${WORDS_LOST} It can be rejected, or withdrawn and proposed again.`);
  }
  return digest;
}

/** A masked request with the body that its digest covers, which must be about the step that was shown. */
export function withRevealedBody<Shown extends Pick<Signable, "body">>(shown: Shown, body: Signable["body"]): Shown {
  const about = (one: Signable["body"]): string | undefined =>
    one.kind === "exception" ? JSON.stringify([one.trajectory, one.step, one.agent]) : undefined;
  if (about(body) === undefined || about(body) !== about(shown.body))
    throw refusal("The server revealed another request than it showed.");
  return { ...shown, body };
}

function refusal(problem: string): HoldfastError {
  return new HoldfastError("bad_signature", `${problem} Nothing was signed.`);
}
