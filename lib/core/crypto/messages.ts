import { canonicalJson } from "./canonical.ts";
import { sha256Hex } from "./hash.ts";

// Each signed message starts with its own purpose, so that a signature made for one cannot serve as another.

/** The head of an agent's event chain before its first event. */
export function eventChainStart({ agent, trajectory }: { agent: string; trajectory: string }): string {
  return sha256Hex(canonicalJson({ agent, trajectory }));
}

export function eventsMessage(head: string): string {
  return `holdfast/events/v1\n${head}`;
}

/** `standing` is an approval's terms, and `text` the salted hash of the reason for a no. */
export function voteMessage(
  digest: string,
  vote: "approve" | "reject",
  { standing, text }: { standing?: object; text?: string } = {},
): string {
  const more = standing === undefined && text === undefined ? "" : `\n${canonicalJson({ standing, text })}`;
  return `holdfast/vote/v1\n${digest}\n${vote}${more}`;
}

export function signInMessage(challenge: string): string {
  return `holdfast/sign-in/v1\n${challenge}`;
}
