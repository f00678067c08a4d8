import type { ExceptionLapse } from "../../core/transitions/exception-lapse.ts";
import { lapseIn, statusAfterLapse } from "../../core/transitions/exceptions.ts";
import { motionNamed } from "../../core/governance/apply.ts";
import type { Governance, Motion } from "../../core/governance/state.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import type { LoadedTrajectory } from "../../ledger/cache/loaded-trajectory.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import {
  indexOfMotion,
  type MotionBody,
  type MotionKind,
  type MotionStatus,
  type Proposer,
} from "../../core/records/motion.ts";
import { isTrajectoryChain, type VoteRecord } from "../../core/records/record.ts";

/** A motion as the API gives it. Its digest covers the members from `ledger` to `text`. */
export interface MotionAnswer {
  id: string;
  kind: MotionKind;
  digest: string;
  status: MotionStatus;
  /** Why an exception can no longer be voted on or, if it was ratified, used. */
  lapsed?: ExceptionLapse;
  approvals: number;
  needed: number;
  ledger: string;
  version: number;
  body: MotionBody;
  proposer: Proposer;
  text?: string;
  time: string;
  /** Absent while a stop is in force, which does not expire. */
  expires?: string;
  votes: Pick<VoteRecord, "authority" | "vote" | "standing" | "time">[];
  /** For an open exception: the ids of the people whose answer it still needs one or more of. */
  awaiting?: string[];
  /** For an exception: a label that came later masks it, so `body` is not what the digest covers. */
  isMasked?: true;
}

export function answerOf(governance: Governance, motion: Motion, now: number, lapsed?: ExceptionLapse): MotionAnswer {
  const { id, digest, version, body, proposer, text, time } = motion.record;
  const { status, approvals, needed, undecided } = tallyOf(motion, governance.policy, now);
  const expires = motion.suspends ? undefined : new Date(motion.expires).toISOString();
  const votes = motion.votes.map(({ authority, vote, standing, time }) => defined({ authority, vote, standing, time }));
  const { ledger } = governance;
  return defined({
    id,
    kind: body.kind,
    digest,
    status: statusAfterLapse(status, lapsed),
    lapsed,
    approvals,
    needed,
    ledger,
    version,
    body,
    proposer,
    text,
    time,
    expires,
    votes,
    awaiting: body.kind === "exception" && status === "open" && !lapsed ? undecided : undefined,
  });
}

export interface LocatedMotion {
  /** The chain that its records go on: an exception's trajectory, or governance. */
  chain: LoadedTrajectory | "governance";
  /** The motion as it stands at the moment of the call. */
  current: (governance: Governance) => Motion;
  lapse: (governance: Governance, now: number) => ExceptionLapse | undefined;
}

export async function locateMotion(attempt: Attempt, id: string): Promise<LocatedMotion> {
  if (attempt.governance.motions.has(id))
    return { chain: "governance", current: ({ motions }) => motionNamed(motions, id), lapse: () => undefined };
  const index = indexOfMotion(id);
  const record = index === undefined ? undefined : (await attempt.store.record(index))?.record;
  if (record?.kind !== "motion" || !isTrajectoryChain(record.chain)) {
    throw new HoldfastError("not_found", index === undefined ? "That is no motion's id." : `There is no motion ${id}.`);
  }
  const loaded = await attempt.lockForMotion(record.chain);
  const { trajectory } = loaded;
  const current = (): Motion => motionNamed(trajectory.exceptions, id);
  return { chain: loaded, current, lapse: (governance, now) => lapseIn({ governance, trajectory }, current(), now) };
}
