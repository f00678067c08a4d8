import { listedAgent, type Roster } from "../checks/listed.ts";
import { assertLiveCredential } from "../governance/dead-credential.ts";
import { motionDigest } from "../governance/motions.ts";
import type { Governance } from "../governance/state.ts";
import type { CheckInput } from "../checks/context.ts";
import { decide } from "../checks/decide.ts";
import { listedAgentFor } from "../checks/grants.ts";
import { requestFor } from "../checks/grounds.ts";
import type { MemoryEntry } from "../checks/state.ts";
import type { Judgement } from "../records/decision.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined } from "../records/json.ts";
import { MOST_OPEN_EXCEPTIONS, motionIdAt } from "../records/motion.ts";
import type { EntryReference, MotionRecord, Place, StepFacts, StepRecord } from "../records/record.ts";
import { millisecondsAt } from "../records/time.ts";
import { isExcepted, ownerOf, rejectionOf, sharedException } from "./exceptions.ts";
import { standingFor } from "./standing.ts";
import type { Trajectory } from "./trajectory.ts";

/** The state that a step is judged in. */
export interface State {
  governance: Governance;
  trajectory: Trajectory;
  entry?: MemoryEntry;
  /**
   * A listed agent's open exceptions in all trajectories, asked for only when a step would open one more. Scenarios,
   * previews and replays leave it out, and so have no cap.
   */
  openExceptions?: (owner: string) => readonly string[];
}

type CallerFacts = Pick<StepFacts, "agent" | "grant" | "source" | "caller">;

/** Refuses a step whose credential does not stand for its agent. Imports and scenarios have no credential. */
export function assertCaller(roster: Roster, trajectory: Trajectory, step: CallerFacts): void {
  const { agent, caller, source } = step;
  if (caller === undefined) return;
  const standing =
    source === "spans" ? (trajectory.task?.step ?? step).caller : listedAgentFor(roster, trajectory, step);
  if (standing === caller && listedAgent(roster, caller)) return;
  throw new HoldfastError("forbidden", `The credential of ${caller} does not stand for ${agent} in this trajectory.`);
}

/** A trajectory is about one person at most, or an export or an erasure for one would take another's data. */
function assertSoundSubject({ governance, trajectory }: State, { effect, terms }: StepFacts): void {
  const subject = terms?.subject;
  if (effect.maskedSubject && !governance.semantics.subjects) {
    throw new HoldfastError("invalid", "A subject is masked only from semantics 2 on.");
  }
  const isMasked = (subject ?? trajectory.subject) !== undefined && (effect.maskedSubject ?? trajectory.masksSubject);
  if (effect.realFindings && (!isMasked || effect.realFindings.some(({ check }) => !/^(?:scope|flow)$/.test(check)))) {
    throw new HoldfastError("invalid", "Only the scope and flow checks have real findings, where a subject is masked.");
  }
  if (subject === undefined) return;
  if (!governance.semantics.subjects || effect.type !== "task" || governance.erasedSubjects.has(subject)) {
    throw new HoldfastError("invalid", "Only a task has a subject, from semantics 2 on, and never an erased one.");
  }
  if (subject === trajectory.subject || (trajectory.subject === undefined && !trajectory.task)) return;
  throw new HoldfastError(
    "conflict",
    `Trajectory ${trajectory.id} did not begin with this subject. Open a new trajectory for each subject.`,
  );
}

export function checkInputOf(state: State, step: StepFacts, time: string): CheckInput {
  const { governance, trajectory, entry } = state;
  const now = millisecondsAt(time);
  const isOnTrial = (): boolean =>
    listedAgent(governance, listedAgentFor(governance, trajectory, step))?.mode === "observe";
  const enforced = step.source === "gate" && !isOnTrial();
  return {
    inForce: governance,
    trajectory,
    entry,
    now,
    enforced,
    rejected: rejectionOf(state, step, now),
  };
}

/** Judges a step and gives its record. It changes nothing. */
export function proposeStep(state: State, step: StepFacts, place: Place): StepRecord {
  const { governance, trajectory } = state;
  assertCaller(governance, trajectory, step);
  assertLiveCredential(governance, step.caller, place.time);
  if (trajectory.steps.has(step.id)) throw new HoldfastError("conflict", `Step ${step.id} is already recorded.`);
  assertSoundSubject(state, step);
  const input = checkInputOf(state, step, place.time);
  const { enforced } = input;
  const stamp = { kind: "step", enforced, governance: governance.root, version: governance.version } as const;
  const judgement = decide(input, step);
  const outcome = judgement.verdict === "escalate" ? escalate(state, { input, step, judgement, place }) : judgement;
  const record: StepRecord = Object.assign({}, place, stamp, step, outcome);
  // A read in an erased trajectory keeps no key, so nobody could check which entry it found.
  const entry = step.terms?.key === undefined ? undefined : state.entry;
  if (step.terms?.entry || entry) record.terms = defined({ ...step.terms, entry: referenceTo(entry) });
  return record;
}

/** Finds the approval that lifts an escalation, or the exception that it waits for. One too many of those is a block. */
function escalate(
  state: State,
  { input, step, judgement, place }: { input: CheckInput; step: StepFacts; judgement: Judgement; place: Place },
): Judgement & Pick<StepRecord, "motion" | "waiting"> {
  if (step.source !== "gate" && step.exception === undefined) return judgement;
  const request = requestFor(state.governance, state.trajectory, { ...step, ...judgement });
  const asking = { step, grounds: request.grounds, now: input.now };
  const lifted = (): Judgement => decide({ ...input, excepted: true }, step);
  if (isExcepted(state, asking)) return lifted();
  const standing =
    step.source === "gate" ? standingFor(state, { ...request, agent: ownerOf(step) }, input.now) : undefined;
  if (standing !== undefined) return { ...lifted(), standing };
  if (!input.enforced) return judgement;
  const shared = sharedException(state, asking);
  if (shared !== undefined) return { ...judgement, motion: shared };
  const open = (state.governance.semantics.capsExceptions && state.openExceptions?.(ownerOf(step))) || [];
  if (open.length < MOST_OPEN_EXCEPTIONS) return { ...judgement, motion: motionIdAt(place.index + 1) };
  return { ...decide({ ...input, isCapped: true }, step), waiting: open.slice(0, MOST_OPEN_EXCEPTIONS) };
}

function referenceTo(entry: MemoryEntry | undefined): EntryReference | undefined {
  return entry && defined({ chain: entry.chain, index: entry.index, labels: entry.labels });
}

/** Is the step's exception motion a new one, which must then be the very next record? */
export function opensException(step: StepRecord): boolean {
  return step.motion === motionIdAt(step.index + 1);
}

export function proposeException(state: State, step: StepRecord, place: Place): MotionRecord {
  const { governance } = state;
  const { chain: trajectory, agent, action, likeness } = step;
  const owner = listedAgent(governance, ownerOf(step))?.owner;
  const request =
    governance.semantics.approvers && defined({ ...requestFor(governance, state.trajectory, step), owner, likeness });
  const motion = {
    id: motionIdAt(place.index),
    version: governance.version,
    body: { kind: "exception", trajectory, step: step.id, agent, action, ...request },
    proposer: { agent: ownerOf(step) },
  } as const;
  return { ...place, kind: "motion", ...motion, digest: motionDigest(governance.ledger, motion) };
}
