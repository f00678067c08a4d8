import { canonicalJson } from "../crypto/canonical.ts";
import { randomHex } from "../crypto/hash.ts";
import { saltedHash } from "../engine/seal.ts";
import { LabelBook } from "../extract/label-book.ts";
import { flatten } from "../extract/texts.ts";
import { policyAfter, proposeMotion } from "../governance/motions.ts";
import type { Governance, Motion } from "../governance/state.ts";
import { isStop, tallyOf } from "../governance/tally.ts";
import type { Attempt } from "../ledger/attempt.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined, isJsonObject, own } from "../records/json.ts";
import type { MotionBody, Proposer, RecoveryBody } from "../records/motion.ts";
import type { Policy } from "../records/policy.ts";
import type { MotionRequest } from "../records/schemas/motion.ts";
import { assertCredential, type Credential } from "./credentials.ts";
import { draftRecovery } from "./health/draft-recovery.ts";
import { answerOf, type MotionAnswer } from "./motion-state.ts";

/** The governance chain stays in memory, so one agent must not be able to fill it. */
const AGENT_LIMITS = { openMotions: 100, motionsADay: 500, bodyLength: 256 * 1024 };

/** An agent by its credential, or a person whom the caller has authenticated. */
export type Mover = Credential | { person: string };

export function proposerOf(mover: Mover, { policy }: Governance): Proposer {
  if ("person" in mover) return { person: mover.person };
  assertCredential(policy, mover);
  return { agent: mover.agent };
}

function bodyOf(request: MotionRequest & { kind: "amendment" | "revocation" | "erasure" }): MotionBody {
  if (request.kind === "amendment") return { kind: request.kind, patch: request.patch };
  if (request.kind === "revocation") return { kind: request.kind, target: request.target };
  return { kind: request.kind, trajectory: request.trajectory };
}

/** Opens a motion, or gives the same proposer's identical one that is still open. */
export function submitMotion(
  ledger: Ledger,
  mover: Mover,
  request: MotionRequest,
): Promise<{ motion: MotionAnswer; isNew: boolean }> {
  const words = {
    salt: randomHex(16),
    text: defined({ title: request.title, reason: request.reason, cites: request.cites }),
  };
  return ledger.transact(async (attempt) => {
    // Parsed from its canonical form, so that the policy in memory is the very one that a restart would read.
    const canonicalBody = canonicalJson(
      request.kind === "recovery" ? draftRecovery(ledger, attempt.halts) : bodyOf(request),
    );
    const body = JSON.parse(canonicalBody) as MotionBody;
    await assertTargetExists(attempt, body);
    return attempt.stage((stage) => {
      const { governance, now: time } = stage;
      const proposer = proposerOf(mover, governance);
      const canonicalProposer = canonicalJson(proposer);
      const theirs = [...governance.motions.values()].filter(
        ({ record }) => canonicalJson(record.proposer) === canonicalProposer,
      );
      const open = theirs.filter((motion) => tallyOf(motion, governance.policy, time).status === "open");
      const same =
        body.kind === "recovery"
          ? openRecovery(governance, body, time)
          : open.find(({ record }) => canonicalJson(record.body) === canonicalBody);
      if (same) return { motion: answerOf(governance, same, time), isNew: false };

      if ("agent" in proposer) {
        const recent = theirs.filter(({ record }) => Date.parse(record.time) > time - 86_400_000).length;
        if (canonicalBody.length > AGENT_LIMITS.bodyLength)
          throw new HoldfastError("too_large", "An agent's patch may be at most 256 KiB.");
        if (open.length >= AGENT_LIMITS.openMotions || recent >= AGENT_LIMITS.motionsADay) {
          throw new HoldfastError(
            "busy",
            `An agent may have ${AGENT_LIMITS.openMotions} open motions, and make ${AGENT_LIMITS.motionsADay} a day.`,
          );
        }
      }
      const record = proposeMotion(
        governance,
        { body, proposer, text: saltedHash(words.salt, words.text), clock: stage.commandClock },
        stage.place("governance"),
      );
      // Nothing may stand in the way of a person's stop.
      if (!isStop(body) || "agent" in proposer) assertFitToRecord(ledger, governance, body);
      stage.toGovernance(record, words);
      return { motion: answerOf(stage.governance, stage.governance.motions.get(record.id)!, time), isNew: true };
    });
  });
}

/** Whoever proposed it, so that the authorities' votes are not split over several. */
function openRecovery({ motions, policy }: Governance, { cause }: RecoveryBody, now: number): Motion | undefined {
  return [...motions.values()].find((motion) => {
    const { body } = motion.record;
    return body.kind === "recovery" && body.cause === cause && tallyOf(motion, policy, now).status === "open";
  });
}

/** A mistyped id would be ratified, and stop nothing. */
async function assertTargetExists(attempt: Attempt, body: MotionBody): Promise<void> {
  const target = body.kind === "revocation" ? body.target : body;
  if (!("trajectory" in target)) return;
  const { trajectory, lastIndex } = await attempt.peek(target.trajectory);
  if (lastIndex < 0) throw new HoldfastError("invalid", `There is no trajectory ${target.trajectory}.`);
  if ("grant" in target && !trajectory.grants.has(target.grant)) {
    throw new HoldfastError("invalid", `Trajectory ${target.trajectory} has no grant ${target.grant}.`);
  }
}

function assertFitToRecord(ledger: Ledger, { policy }: Governance, body: MotionBody): void {
  assertGateKeyHeld(ledger, policyAfter(policy, body)?.gate?.key);
  const [match] = LabelBook.empty.matcher(policy).find(flatten(newWords(policy, body)));
  if (!match) return;
  throw new HoldfastError(
    "invalid",
    `The motion holds a value of label ${match.label}, and would stay on the ledger for ever.`,
  );
}

/** Keys and token hashes are random, and a label's own pattern may well match itself. */
const UNSEARCHED: Record<string, string[]> = {
  authorities: ["keys"],
  agents: ["keys", "tokens"],
  labels: ["patterns"],
};

/** What a motion would say on the ledger that may not be there yet. */
function newWords(policy: Policy, body: MotionBody): unknown {
  if (body.kind === "revocation" && "agent" in body.target) {
    return own(policy.agents, body.target.agent) ? [] : body.target.agent;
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
