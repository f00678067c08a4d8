// What a voter sends, and the message that they sign for it. The browser and the command line both run it.
import { canonicalJson } from "../core/crypto/canonical.ts";
import { randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { voteMessage } from "../core/crypto/messages.ts";
import { defined } from "../core/records/json.ts";
import type { VoteRecord } from "../core/records/record.ts";

/** A person's choice. Only an exception takes `standing`, with an approval, or `reason`, with a no. */
export interface Answer extends Pick<VoteRecord, "vote" | "standing"> {
  reason?: string;
}

/** The ledger keeps only a reason's salted hash. The signature covers that, so the voter chooses the salt. */
export interface SaltedAnswer extends Answer {
  salt?: string;
}

export type Ballot = SaltedAnswer & Pick<VoteRecord, "authority" | "signature">;

export function saltAnswer({ vote, standing, reason }: Answer): SaltedAnswer {
  return defined({ vote, standing, reason, salt: reason === undefined ? undefined : randomHex(16) });
}

export function reasonHash({ reason, salt = "" }: SaltedAnswer): string | undefined {
  return reason === undefined ? undefined : sha256Hex(salt + canonicalJson(reason));
}

export function answerMessage(digest: string, answer: SaltedAnswer): string {
  return voteMessage(digest, answer.vote, { standing: answer.standing, text: reasonHash(answer) });
}
