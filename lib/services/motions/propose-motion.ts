import { listedAgent, type Roster } from "../../core/checks/listed.ts";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { randomHex } from "../../core/crypto/hash.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import { TrajectoryLabels } from "../../extract/trajectory-labels.ts";
import { flatten } from "../../extract/labels/leaves.ts";
import { openRecovery } from "../../core/governance/halts.ts";
import { DAY, latestLike, recentMotionsOf } from "../../core/governance/motion-index.ts";
import { policyAfter, proposeMotion } from "../../core/governance/motions.ts";
import { returnsOf } from "../../core/governance/revocations.ts";
import type { Governance, Motion } from "../../core/governance/state.ts";
import { isStop, tallyOf } from "../../core/governance/tally.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, own } from "../../core/records/json.ts";
import type { MotionBody, Proposer, RecoveryBody } from "../../core/records/motion.ts";
import type { MotionRequest, ResolvedRequest } from "../../gate/schemas/motion.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";
import { assertMayPropose, loadObstacles } from "../retention/find-obstacles.ts";
import { lookUpSubject, unknownSubject, withoutSubject } from "../subjects/look-up-subject.ts";
import { assertNotOvertaken } from "./check-base.ts";
import { cutMotionWords } from "./cut-motion-words.ts";
import { assertDraftInSight, assertTrajectoriesInSight } from "./check-draft-sight.ts";
import { cannotApprove, stopToJoin } from "./join-stop.ts";
import { answerOf, type MotionAnswer } from "./locate-motion.ts";
import type { Halt } from "../../ledger/integrity/halts.ts";

/** The governance chain stays in memory, so one agent must not be able to fill it. */
export const AGENT_LIMITS = { openMotions: 100, motionsADay: 500, bodyLength: 256 * 1024 };

/** An agent by its credential, or a person whom the caller has authenticated. */
export type Caller = Credential | { person: string };

export function proposerOf(caller: Caller, governance: Governance): Proposer {
  if ("person" in caller) return { person: caller.person };
  assertCredential(governance, caller);
  return { agent: caller.agent };
}

function bodyOf(request: Exclude<ResolvedRequest, { kind: "recovery" }>): MotionBody {
  if (request.kind === "amendment") return { kind: request.kind, patch: request.patch };
  if (request.kind === "release") return { kind: request.kind, hold: request.hold };
  if (request.kind === "revocation") return { kind: request.kind, target: request.target };
  if ("subject" in request) return { kind: request.kind, subject: request.subject };
  return { kind: request.kind, trajectory: request.trajectory };
}

/** Any answer to a proposal tells whether its subject is known, so it is recorded as a look-up first. */
async function resolve(ledger: Ledger, caller: Caller, request: MotionRequest): Promise<ResolvedRequest> {
  if (request.kind !== "erasure") return request;
  const { subject, trajectory, ...rest } = request;
  if (subject === undefined) return { ...rest, trajectory: trajectory! };
  const asker = proposerOf(caller, (await ledger.currentHead()).governance);
  const { known } = await lookUpSubject(ledger, { subject, reason: `To propose erasure: ${rest.title}`, ...asker });
  if (!known) throw unknownSubject(ledger);
  const cut = (text: string): string => withoutSubject(text, subject);
  const cites = rest.cites?.map(({ trajectory, step }) => ({ trajectory: cut(trajectory), step: cut(step) }));
  return { kind: "erasure", subject: known.pseudonym, title: cut(rest.title), reason: cut(rest.reason), cites };
}

async function assertRequestInSight(ledger: Ledger, request: ResolvedRequest): Promise<void> {
  // What is cut out of the words would tell the values of a cited trajectory.
  await assertTrajectoriesInSight(ledger, request.cites?.map(({ trajectory }) => trajectory) ?? []);
  if (request.kind !== "recovery") return assertDraftInSight(ledger, bodyOf(request));
  if (!ledger.sight?.agents) return;
  throw new HoldfastError(
    "forbidden",
    "A recovery concerns every agent, so only somebody who sees them all proposes one.",
  );
}

/** Opens a motion, or gives the open one that already does the same. */
export async function submitMotion(
  ledger: Ledger,
  caller: Caller,
  request: MotionRequest,
): Promise<{ motion: MotionAnswer; isNew: boolean }> {
  return submitResolved(ledger, caller, await resolve(ledger, caller, request));
}

export async function submitResolved(
  ledger: Ledger,
  caller: Caller,
  request: ResolvedRequest,
): Promise<{ motion: MotionAnswer; isNew: boolean }> {
  await assertRequestInSight(ledger, request);
  const agent = "person" in caller ? undefined : caller.agent;
  const words = { salt: randomHex(16), text: await cutMotionWords(ledger, request, agent) };
  return ledger.transact(async (attempt) => {
    // Parsed from its canonical form, so that the policy in memory is the very one that a restart would read.
    const canonicalBody = canonicalJson(
      request.kind === "recovery" ? draftRecovery(ledger, attempt.halts) : bodyOf(request),
    );
    const body = JSON.parse(canonicalBody) as MotionBody;
    await assertTargetExists(attempt, body);
    const findObstacles = await loadObstacles(ledger, attempt, { body });
    return attempt.stage((stage) => {
      const { governance, now: time } = stage;
      const proposer = proposerOf(caller, governance);
      if (request.kind === "amendment" && request.version !== undefined) {
        assertNotOvertaken(governance, request.patch, request.version);
      }
      const same = sameMotion(governance, { proposer, body }, time);
      if (same) return { motion: answerOf(governance, same, time), isNew: false };

      if ("agent" in proposer) {
        if (canonicalBody.length > AGENT_LIMITS.bodyLength)
          throw new HoldfastError("too_large", "An agent's patch may be at most 256 KiB.");
        assertWithinLimits(governance, proposer.agent, time);
      }
      const record = proposeMotion(
        governance,
        { body, proposer, text: saltedHash(words.salt, words.text), clock: stage.commandClock },
        stage.place("governance"),
      );
      assertMayPropose(findObstacles(stage));
      // Nothing may stand in the way of a person's stop.
      if (!isStop(body) || "agent" in proposer) assertFitToRecord(ledger, governance, body);
      stage.toGovernance(record, words);
      return { motion: answerOf(stage.governance, stage.governance.motions.get(record.id)!, time), isNew: true };
    });
  });
}

/** The stop in force on the same target, or the same proposer's identical motion. */
function sameMotion(
  governance: Governance,
  { proposer, body }: { proposer: Proposer; body: MotionBody },
  now: number,
): Motion | undefined {
  // Whoever proposed it, so that the authorities' votes are not split over several.
  if (body.kind === "recovery") return openRecovery(governance, body.cause, now);
  const person = "person" in proposer ? proposer.person : undefined;
  const inForce = stopToJoin(governance, body, person);
  if (inForce) return inForce;
  const theirs = latestLike(governance, { proposer, body });
  if (!theirs || tallyOf(theirs, governance.policy, now).status !== "open") return undefined;
  if (isStop(body) && cannotApprove(governance, theirs, person)) return undefined;
  // The same patch, proposed before an agent was revoked, would not bring it back.
  const returning = (proposedAt: number): number =>
    body.kind === "amendment" ? returnsOf(governance, body.patch, proposedAt).returned.length : 0;
  return returning(theirs.record.index) === returning(Infinity) ? theirs : undefined;
}

function assertWithinLimits(governance: Governance, agent: string, now: number): void {
  const theirs = recentMotionsOf(governance, agent, now);
  const open = theirs.filter((motion) => tallyOf(motion, governance.policy, now).status === "open").length;
  const today = theirs.filter(({ record }) => Date.parse(record.time) > now - DAY).length;
  if (open < AGENT_LIMITS.openMotions && today < AGENT_LIMITS.motionsADay) return;
  throw new HoldfastError(
    "busy",
    `An agent may have ${AGENT_LIMITS.openMotions} open motions, and make ${AGENT_LIMITS.motionsADay} a day.`,
  );
}

/** A mistyped id would be ratified, and stop nothing. */
export async function assertTargetExists(attempt: Attempt, body: MotionBody): Promise<void> {
  const target = body.kind === "revocation" ? body.target : body;
  if (!("trajectory" in target)) return;
  const { trajectory, lastIndex } = await attempt.peek(target.trajectory);
  if (lastIndex < 0) throw new HoldfastError("invalid", `There is no trajectory ${target.trajectory}.`);
  if ("grant" in target && !trajectory.grants.has(target.grant)) {
    throw new HoldfastError("invalid", `Trajectory ${target.trajectory} has no grant ${target.grant}.`);
  }
}

export function assertFitToRecord(ledger: Ledger, governance: Governance, body: MotionBody): void {
  const { policy } = governance;
  assertGateKeyHeld(ledger, policyAfter(policy, body)?.gate?.key);
  const [match] = TrajectoryLabels.empty.matcher(policy).find(flatten(newWords(governance, body)));
  if (!match) return;
  throw new HoldfastError(
    "invalid",
    `The motion holds a value of label ${match.label}, and would stay on the ledger for ever.`,
  );
}

/** Keys and token hashes are random, and a label's own pattern may well match itself. */
const UNSEARCHED: Record<string, string[]> = {
  authorities: ["keys"],
  people: ["keys"],
  agents: ["keys", "tokens"],
  labels: ["patterns"],
};

/** What a motion would say on the ledger that may not be there yet. */
function newWords(roster: Roster, body: MotionBody): unknown {
  if (body.kind === "revocation" && "agent" in body.target) {
    return listedAgent(roster, body.target.agent) ? [] : body.target.agent;
  }
  if (body.kind !== "amendment") return [];
  return Object.entries(body.patch).map(([section, members]) => {
    if (section === "gate") return [];
    const skipped = own(UNSEARCHED, section);
    if (!skipped || !isJsonObject(members)) return members;
    return Object.entries(members).map(([name, member]) => [
      name,
      isJsonObject(member) ? Object.entries(member).filter(([field]) => !skipped.includes(field)) : member,
    ]);
  });
}

/** A ledger whose gate key nobody holds could never be written to again. */
export function assertGateKeyHeld(ledger: Ledger, key: string | undefined): void {
  if (key === undefined || ledger.keyring.find(key)) return;
  throw new HoldfastError(
    "invalid",
    "This server does not hold the new gate key. Put it in the data folder as gate-NAME.key first.",
  );
}

/** The gate writes a recovery's body from what it found. Its proposer adds only words. */
function draftRecovery(ledger: Ledger, [halt]: Halt[]): RecoveryBody {
  if (!halt) throw new HoldfastError("conflict", "The gate is not halted, so there is nothing to recover from.");
  if (halt.cause === "damage") {
    throw new HoldfastError(
      "conflict",
      `No recovery can mend this. ${halt.problem} Put that back, or restore a backup.`,
    );
  }
  const fresh = { kind: "recovery", nonce: randomHex(16) } as const;
  if (halt.cause === "clock") {
    return { ...fresh, cause: "clock", checkpoint: ledger.checkpointOf(ledger.head), time: halt.clock };
  }
  const { checkpoint, lost } = halt;
  const undone = lost && !lost.partial ? { version: lost.version, erased: lost.erased ?? [] } : undefined;
  return { ...fresh, cause: "rollback", checkpoint, revoke: lost?.agents ?? [], end: lost?.enrolled, undone };
}
