import { listedAgent, listedAgents, type Roster } from "../../core/checks/listed.ts";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { diverges, eventCount, type EventRun, headAfter, signingKey } from "../../core/transitions/events.ts";
import { eventHead, type Trajectory } from "../../core/transitions/trajectory.ts";
import { decisionOf } from "../../gate/decision.ts";
import type { Submission } from "../../gate/prepare.ts";
import { stateToken } from "../../gate/tokens.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { LoadedTrajectory } from "../../ledger/cache/loaded-trajectory.ts";
import type { Decision } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { EventBatch } from "../../core/records/step.ts";
import { recordSteps, withRedactions } from "./record-steps.ts";
import { listedAgentFor } from "../../core/checks/grants.ts";

export interface EventsAnswer {
  head: string;
  decisions: Decision[];
}

/** Verifies a signed batch against its agent's chain, and stores it whole or not at all. */
export function submitEvents(ledger: Ledger, batch: EventBatch): Promise<EventsAnswer> {
  const { agent, from, events, head } = batch;
  let hashes: string[] | undefined;
  return ledger.transact(async (attempt) => {
    const loaded = await attempt.lock(batch.trajectory);
    const { trajectory, content } = loaded;
    const signer = signerOf(attempt.governance, trajectory, batch);
    const expected = eventCount(trajectory, agent);
    if (from > expected) {
      throw new HoldfastError("gap", `The chain has ${expected} events, but this batch starts at ${from}.`, {
        expected,
        head: eventHead(trajectory, agent, expected),
      });
    }
    const run: EventRun = { agent, from, hashes: (hashes ??= events.map((event) => sha256Hex(canonicalJson(event)))) };
    if (headAfter(trajectory, run) !== head) {
      throw new HoldfastError("broken_chain", "The events do not lead to the signed head.");
    }
    if (diverges(trajectory, run)) {
      recordFork(attempt, loaded, { ...run, ...signer, head, signature: batch.signature });
      throw new HoldfastError("fork", `${agent} has signed two different histories. The fork is recorded.`);
    }

    const overlap = (trajectory.events.get(agent) ?? []).slice(from, from + events.length).map(({ step }) => step);
    const submissions = submissionsOf(batch, run, signer).slice(overlap.length);
    assertRecordable(trajectory, submissions);
    const known = await withRedactions(attempt, overlap);
    const judged = [...known, ...(await recordSteps(attempt, loaded, submissions))];

    const { governance } = attempt;
    const gateState = { governance, trajectory, content };
    // One token for the batch: it is the state after it that matters.
    const state = stateToken(gateState, judged.at(-1)!.record, ledger.signer(governance));
    const decisions = judged.map((one) => decisionOf(gateState, one, { state }));
    // The token's changes come once too, with the last decision.
    for (const decision of decisions.slice(0, -1)) if (decision.changes) decision.changes = undefined;
    return { head, decisions };
  });
}

function submissionsOf(batch: EventBatch, { hashes }: EventRun, { caller, key }: EventSigner): Submission[] {
  const { agent, trajectory, from, events, head, signature } = batch;
  return events.map(({ id, time, nonce, action, evidence, grant }, offset) => {
    const link = { position: from + offset, hash: hashes[offset]! };
    const event = offset === events.length - 1 ? { ...link, head, key, signature } : link;
    return { step: { id, agent, trajectory, action, evidence, grant }, source: "events", caller, event, time, nonce };
  });
}

function assertRecordable(trajectory: Trajectory, submissions: Submission[]): void {
  const earlier = new Set<string>();
  const hasArrived = (id: string): boolean => trajectory.steps.has(id) || earlier.has(id);
  for (const { step } of submissions) {
    if (hasArrived(step.id)) throw new HoldfastError("conflict", `Step ${step.id} is already a different step.`);
    if (step.grant !== undefined && !hasArrived(step.grant)) {
      throw new HoldfastError("not_yet", `The grant of step ${step.id} has not arrived yet.`);
    }
    earlier.add(step.id);
  }
}

function recordFork(
  attempt: Attempt,
  loaded: LoadedTrajectory,
  fork: EventRun & EventSigner & { head: string; signature: string },
): void {
  if (loaded.trajectory.forks.some(({ head }) => head === fork.head)) return;
  attempt.stage((stage) => stage.toTrajectory(loaded, { ...stage.place(loaded), kind: "fork", ...fork }));
}

interface EventSigner {
  caller: string;
  key: string;
}

const verifiedKeys = new WeakMap<EventBatch, string>();

/** The key of `agent` that signed a batch, if one did. It is asked several times, and verified once. */
export function keyOfBatch(roster: Roster, agent: string, batch: EventBatch): string | undefined {
  const verified = verifiedKeys.get(batch);
  if (verified !== undefined && listedAgent(roster, agent)?.keys?.includes(verified)) return verified;
  const key = signingKey(roster, agent, batch);
  if (key !== undefined) verifiedKeys.set(batch, key);
  return key;
}

/** The listed agent whose key signed a batch: its own agent, or the one that stands for it. */
function signerOf(roster: Roster, trajectory: Trajectory, batch: EventBatch): EventSigner {
  const { agent, events } = batch;
  const grant = events[0]?.grant;
  const listed = listedAgentFor(roster, trajectory, { agent, grant });
  const key = listed === undefined ? undefined : keyOfBatch(roster, listed, batch);
  if (listed !== undefined && key !== undefined) return { caller: listed, key };

  // Until an unlisted agent's delegation arrives, nobody stands for it. Whoever could is told to come back.
  const awaitsGrant = listed === undefined || (grant !== undefined && !trajectory.steps.has(grant));
  if (!listedAgent(roster, agent) && awaitsGrant) {
    if ([...listedAgents(roster).keys()].some((id) => keyOfBatch(roster, id, batch) !== undefined)) {
      throw new HoldfastError("not_yet", `No delegation to ${agent} has arrived in this trajectory yet.`);
    }
  }
  throw new HoldfastError("bad_signature", `The stated head is not signed by a key that stands for ${agent}.`);
}
