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

export function voteMessage(digest: string, vote: "approve" | "reject"): string {
  return `holdfast/vote/v1\n${digest}\n${vote}`;
}
