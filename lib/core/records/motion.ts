import type { JsonObject } from "./json.ts";
import type { Ground } from "./standing.ts";

export type StopTarget = { agent: string } | { trajectory: string; grant: string } | { all: true };
export type RevocationTarget = StopTarget | { rule: string };

/** Ends a halt. Motion ids repeat after a rollback, so the nonce keeps an earlier vote from serving again. */
export type RecoveryBody = { kind: "recovery"; checkpoint: string; nonce: string } & (
  | {
      cause: "rollback"; /** The agents to revoke again. */
      revoke: string[];
      /** The enrolled agents to end, since a credential of theirs that was given up would work again. */
      end?: string[];
      /** The policy version that stays lost, and the erasures that the halt made again. Absent where the gate cannot tell. */
      undone?: { version?: number; erased: string[] };
    }
  | { cause: "clock"; /** The true time, to which the ledger's goes back. */ time: string }
);

/** The members after `action` are absent from an exception that was opened under semantics 1. */
export interface ExceptionBody {
  kind: "exception";
  trajectory: string;
  step: string;
  agent: string;
  action: string;
  grounds?: Ground[];
  /** The person who owned the listed agent. */
  owner?: string;
  likeness?: string;
  /** The kind of action, where it can be approved ahead, and the task's project, where that can be for all of it. */
  similar?: string;
  project?: string;
}

/** `subject` is a pseudonym. The vote that ratifies the motion lists its trajectories. */
export type ErasureBody = { kind: "erasure"; trajectory: string } | { kind: "erasure"; subject: string };

/** What a motion would do once ratified. */
export type MotionBody =
  | { kind: "amendment"; patch: JsonObject }
  | { kind: "revocation"; target: RevocationTarget }
  | ExceptionBody
  | { kind: "release"; hold: string }
  | ErasureBody
  | RecoveryBody;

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

/** In characters. The reason for a no is put before the model. */
export const LONGEST_REASON = 1000;

/** For a listed agent and its helpers together, in all trajectories. */
export const MOST_OPEN_EXCEPTIONS = 100;

/** A motion is named after the index of the record that opened it. */
export function motionIdAt(index: number): string {
  return `m${index}`;
}

export function indexOfMotion(id: string): number | undefined {
  return /^m[1-9][0-9]{0,14}$/.test(id) ? Number(id.slice(1)) : undefined;
}
