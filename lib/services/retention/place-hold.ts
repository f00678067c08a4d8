import { randomHex } from "../../core/crypto/hash.ts";
import { assertMayHold, holdIdAt, holdKey, holdsUnder, proposeHold } from "../../core/governance/holds.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { HoldTarget } from "../../core/records/record.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import { canonicalSubject } from "../../extract/subject.ts";
import type { HoldRequest } from "../../gate/schemas/retention.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { agentActivity } from "../../ledger/projections/queries/counters.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { seesAgent } from "../../ledger/sight/sight.ts";
import type { SubjectRow } from "../../ledger/tables/subjects.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import { cutWords } from "../privacy/cut-words.ts";
import { lookUpSubject } from "../subjects/look-up-subject.ts";
import { mentionedByHold } from "./mentioned-by-hold.ts";
import { type HoldView, reasonsOf, viewHolds } from "./view-holds.ts";

export interface PlacedHold extends HoldView {
  /** No trajectory that the viewer sees has this subject yet, so its reference may be misspelt. */
  coversNothingYet?: true;
}

/** A mistyped id would hold nothing. What the viewer does not see is refused in the same words. */
async function assertKnown(ledger: Ledger, target: HoldTarget): Promise<void> {
  if ("trajectory" in target) {
    if ((await chainsInSight(ledger, [target.trajectory])).size > 0) return;
    throw unknownTrajectory(target.trajectory);
  }
  if (!("agent" in target)) return;
  const { agent } = target;
  const { history, enrolled } = ledger.head.governance;
  const wasListed = enrolled.has(agent) || history.some(({ policy }) => Object.hasOwn(policy.agents ?? {}, agent));
  const hasActed = async (): Promise<boolean> => Boolean((await agentActivity(ledger, [agent])).get(agent)?.steps);
  if (seesAgent(ledger.sight, agent) && (wasListed || (await hasActed()))) return;
  throw new HoldfastError("invalid", `No agent ${agent} was ever listed or has taken a step.`);
}

function unknownTrajectory(id: string): HoldfastError {
  return new HoldfastError("invalid", `There is no trajectory ${id}.`);
}

interface Placing {
  person: string;
  target: HoldTarget;
  text: string;
  /** It keeps the subject's pseudonym for later tasks, also while no trajectory has it. */
  subject?: SubjectRow;
}

async function stageHold(
  ledger: Ledger,
  attempt: Attempt,
  { person, target, text, subject }: Placing,
): Promise<string> {
  // A request that is sent again gets the hold that it placed.
  const theirs = holdsUnder(attempt.governance, [holdKey(target)]).filter(({ record }) => record.person === person);
  if (theirs.length > 0) await attempt.flush();
  const same = theirs[(await reasonsOf(ledger, theirs)).indexOf(text)];
  if (same) return same.id;
  const id = "trajectory" in target ? target.trajectory : undefined;
  // Its chain is not loaded, so that a trajectory whose records were altered can be held too.
  if (id !== undefined) {
    await attempt.readErasures([id]);
    if ((await attempt.store.rows({ chain: id, limit: 1 })).length === 0) throw unknownTrajectory(id);
  }
  const payload = { salt: randomHex(16), text };
  return attempt.stage((stage) => {
    if (id !== undefined && stage.isErased(id)) {
      throw new HoldfastError("conflict", `Trajectory ${id} is erased, so there is nothing left to hold.`);
    }
    const hold = { target, person, text: saltedHash(payload.salt, text), clock: stage.commandClock };
    const record = proposeHold(stage.governance, hold, stage.place("governance"));
    stage.toGovernance(record, payload);
    stage.entries.at(-1)!.subject = subject;
    return holdIdAt(record.index);
  });
}

/** It is in force once this resolves. `ledger` is as `person` sees it. */
export async function placeHold(ledger: Ledger, person: string, { target, reason }: HoldRequest): Promise<PlacedHold> {
  assertMayHold((await ledger.currentHead()).governance, person, ledger.now);
  await caughtUp(ledger);
  const viewOf = async (id: string): Promise<HoldView> =>
    (await viewHolds(ledger, [ledger.head.governance.holds.byId.get(id)!]))[0]!;
  if (!("subject" in target)) {
    await assertKnown(ledger, target);
    const text = await cutWords(ledger, reason, { trajectories: await mentionedByHold(ledger, target) });
    return viewOf(await ledger.transact((attempt) => stageHold(ledger, attempt, { person, target, text })));
  }
  // The answer tells whether the subject is known.
  const { known } = await lookUpSubject(ledger, { subject: target.subject, reason: "To place a hold", person });
  const trajectories = known === undefined ? [] : await mentionedByHold(ledger, { subject: known.pseudonym });
  const text = await cutWords(ledger, reason, { trajectories, subject: canonicalSubject(target.subject) });
  const id = await ledger.transact((attempt) =>
    attempt.subjects.withRow(attempt, target.subject, (subject) =>
      stageHold(ledger, attempt, { person, target: { subject: subject.pseudonym }, text, subject }),
    ),
  );
  return { ...(await viewOf(id)), ...(trajectories.length === 0 && { coversNothingYet: true }) };
}
