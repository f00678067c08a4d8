import { canonicalJson } from "../crypto/canonical.ts";
import { motionNamed } from "../governance/apply.ts";
import { proposeEnrolment, proposeRenewal, proposeUnenrolment } from "../governance/enrol.ts";
import { openHalts, proposeHalt } from "../governance/halts.ts";
import { proposeHold } from "../governance/holds.ts";
import { proposeMotion, proposeWithdrawal } from "../governance/motions.ts";
import { assertGivenBy, proposeRetraction, proposeStanding } from "../governance/standing.ts";
import type { Governance, Motion } from "../governance/state.ts";
import { proposeUpgrade } from "../governance/upgrade.ts";
import { proposeVote } from "../governance/votes.ts";
import { listedAgentFor } from "../checks/grants.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined } from "../records/json.ts";
import type { ForkRecord, LedgerRecord, Place, StepFacts, StepRecord } from "../records/record.ts";
import { diverges, eventCount, headAfter, signingKey } from "./events.ts";
import { assertNotLapsed } from "./exception-lapse.ts";
import { lapseIn } from "./exceptions.ts";
import { proposeExpiry, proposeLostExpiry } from "./expiry.ts";
import { proposeRedemption } from "./redemptions.ts";
import { assertSignature } from "./signed-steps.ts";
import { opensException, proposeException, proposeStep, type State } from "./steps.ts";

// Each function here takes the inputs that a record keeps, and proposes the record again in the state before it.
// It throws where the engine would have refused those inputs. A record is sound when `differences` finds none.

function placeOf({ v, index, time, chain, prev }: Place): Place {
  return { v, index, time, chain, prev };
}

export function factsOf(record: StepRecord): StepFacts {
  const { id, agent, source, caller, action, effect, terms, grant, evidence, presented, exception } = record;
  const { likeness, handoff, event, signed } = record;
  return defined({
    id,
    agent,
    source,
    caller,
    action,
    effect,
    terms,
    grant,
    evidence,
    presented,
    exception,
    likeness,
    handoff,
    event,
    signed,
  });
}

/** The names of the members in which two records differ. */
export function differences(recorded: object, repeated: object): string[] {
  const [left, right] = [recorded as Record<string, unknown>, repeated as Record<string, unknown>];
  const names: string[] = [];
  for (const name in left) if (!isSame(left[name], right[name])) names.push(name);
  for (const name in right) if (!(name in left) && right[name] !== undefined) names.push(name);
  return names;
}

function isSame(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  return typeof left === "object" && typeof right === "object" && canonicalJson(left) === canonicalJson(right);
}

export function repeatOnGovernance(governance: Governance, record: LedgerRecord): LedgerRecord {
  if (record.kind === "upgrade") return proposeUpgrade(governance, record.semantics, placeOf(record));
  if (record.kind === "halt") return proposeHalt(governance, record, placeOf(record));
  if (record.kind === "hold") return proposeHold(governance, record, placeOf(record));
  if (record.kind === "standing") return proposeStanding(governance, record, placeOf(record));
  if (record.kind === "retraction") {
    return proposeRetraction(governance, governance.standing.byId.get(record.motion), record, placeOf(record));
  }
  if (record.kind === "enrolment") return proposeEnrolment(governance, record, placeOf(record));
  if (record.kind === "renewal") return proposeRenewal(governance, record, placeOf(record));
  if (record.kind === "unenrolment") return proposeUnenrolment(governance, record, placeOf(record));
  if (record.kind !== "motion") return repeatOnMotion(governance, governance.motions, record);
  if (record.body.kind === "exception") throw misplaced(record);
  return proposeMotion(governance, record, placeOf(record));
}

const DURING_HALTS: ReadonlySet<LedgerRecord["kind"]> = new Set(["vote", "withdrawal", "standing", "retraction"]);

/** For a `memory.read`, `state.entry` must be the entry that its record names. */
export function repeatOnTrajectory(state: State, record: LedgerRecord): LedgerRecord {
  const { governance, trajectory } = state;
  if (record.kind === "expiry" && record.lost) return proposeLostExpiry(state, placeOf(record));
  if (!DURING_HALTS.has(record.kind) && openHalts(governance).length > 0) {
    throw new HoldfastError("halted", "The gate was halted.");
  }
  switch (record.kind) {
    case "step":
      return repeatStep(state, record);
    case "redemption":
      return proposeRedemption(state, record, placeOf(record));
    case "expiry":
      return proposeExpiry(state, placeOf(record));
    case "fork":
      return repeatFork(state, record);
    case "motion": {
      const step = record.body.kind === "exception" ? trajectory.steps.get(record.body.step) : undefined;
      if (!step || !opensException(step) || step.motion !== record.id) throw misplaced(record);
      return proposeException(state, step, placeOf(record));
    }
    case "vote":
    case "withdrawal": {
      const repeated = repeatOnMotion(governance, trajectory.exceptions, record);
      const motion = motionNamed(trajectory.exceptions, record.motion);
      assertNotLapsed(record.motion, lapseIn(state, motion, Date.parse(record.time)));
      return repeated;
    }
    case "standing":
      assertGivenBy(governance, trajectory.exceptions.get(record.motion.id), record);
      return proposeStanding(governance, record, placeOf(record));
    case "retraction":
      return proposeRetraction(governance, trajectory.standing.byId.get(record.motion), record, placeOf(record));
    default:
      throw misplaced(record);
  }
}

function repeatOnMotion(
  governance: Governance,
  motions: ReadonlyMap<string, Motion>,
  record: LedgerRecord,
): LedgerRecord {
  if (record.kind !== "vote" && record.kind !== "withdrawal") throw misplaced(record);
  const motion = motionNamed(motions, record.motion);
  const place = placeOf(record);
  return record.kind === "vote"
    ? proposeVote(governance, motion, record, place)
    : proposeWithdrawal(governance.policy, motion, record.by, place);
}

function repeatStep(state: State, record: StepRecord): StepRecord {
  if ((record.caller === undefined) !== (record.source === "import")) {
    throw new HoldfastError("forbidden", "Every step but an imported one has a caller.");
  }
  if ((record.event !== undefined) !== (record.source === "events")) {
    throw new HoldfastError("broken_chain", "A step has a place in an event chain exactly when it is a signed event.");
  }
  if (record.likeness !== undefined && !state.governance.semantics.approvers) {
    throw new HoldfastError("invalid", "A step has a likeness only from semantics 2 on.");
  }
  const { clock } = record;
  if (clock !== undefined && !(state.governance.semantics.retention && !record.caller && clock > record.time)) {
    throw new HoldfastError("invalid", "Only an imported step notes a command's clock, and only one that is ahead.");
  }
  if (record.event) checkEvent(state, record, record.event);
  assertSignature(state.governance, record);
  const repeated = proposeStep(state, factsOf(record), placeOf(record));
  if (clock !== undefined) repeated.clock = clock;
  // These are hashes of content, so they cannot be computed again here.
  if (record.notes !== undefined) repeated.notes = record.notes;
  if (repeated.verdict === "redact" && repeated.enforced) repeated.passed = record.passed;
  return repeated;
}

function checkEvent(state: State, { agent, caller }: StepRecord, event: NonNullable<StepRecord["event"]>): void {
  const { position, hash, head, key, signature } = event;
  if (position !== eventCount(state.trajectory, agent)) {
    throw new HoldfastError("broken_chain", `An event of ${agent} is out of place in its chain.`);
  }
  if (head === undefined && key === undefined && signature === undefined) return;
  if (head !== headAfter(state.trajectory, { agent, from: position, hashes: [hash] })) {
    throw new HoldfastError("broken_chain", `The events of ${agent} do not lead to the head that it signed.`);
  }
  assertSigned(state, caller, { head, key, signature });
}

function repeatFork(state: State, record: ForkRecord): ForkRecord {
  const { trajectory, governance } = state;
  const { agent, caller, from, hashes, head, key, signature } = record;
  assertSigned(state, caller, record);
  const hasSignedBefore = trajectory.events.get(agent)?.some(({ step }) => step.caller === caller);
  if (!hasSignedBefore && listedAgentFor(governance, trajectory, { agent }) !== caller) {
    throw new HoldfastError("forbidden", `The key of ${caller} does not stand for ${agent} in this trajectory.`);
  }
  if (!diverges(trajectory, record) || headAfter(trajectory, record) !== head) {
    throw new HoldfastError("broken_chain", "The record shows no second signed history.");
  }
  return { ...placeOf(record), kind: "fork", agent, caller, from, hashes, head, key, signature };
}

function assertSigned(
  { governance }: State,
  caller: string | undefined,
  { head, key, signature = "" }: { head: string; key?: string; signature?: string },
): void {
  if (key !== undefined && signingKey(governance, caller ?? "", { head, signature }) === key) return;
  throw new HoldfastError("bad_signature", `The signature is by no key of ${caller}.`);
}

function misplaced({ kind, chain }: LedgerRecord): HoldfastError {
  return new HoldfastError("invalid", `No such ${kind} record belongs at this place in chain ${chain}.`);
}
