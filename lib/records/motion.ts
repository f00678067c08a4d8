import type { JsonObject } from "./json.ts";

export type RevocationTarget =
  { agent: string } | { trajectory: string; grant: string } | { all: true } | { rule: string };

/** What a motion would do once ratified. */
export type MotionBody =
  | { kind: "amendment"; patch: JsonObject }
  | { kind: "revocation"; target: RevocationTarget }
  | { kind: "exception"; trajectory: string; step: string; agent: string; action: string }
  | { kind: "erasure"; trajectory: string };

export type MotionKind = MotionBody["kind"];
export type MotionStatus = "open" | "ratified" | "rejected" | "expired" | "superseded" | "withdrawn";
export type Proposer = { agent: string } | { person: string };
export type VoteChoice = "approve" | "reject";

/** The proposer's own words. They are a payload; the digest covers their salted hash. */
export interface MotionText {
  title: string;
  reason: string;
  cites?: { trajectory: string; step: string }[];
}

/** A motion is named after the index of the record that opened it. */
export function motionIdAt(index: number): string {
  return `m${index}`;
}

export function indexOfMotion(id: string): number | undefined {
  return /^m[1-9][0-9]{0,14}$/.test(id) ? Number(id.slice(1)) : undefined;
}
