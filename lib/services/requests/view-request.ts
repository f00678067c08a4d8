import { panelOf, requestOf } from "../../core/governance/exception-tally.ts";
import { haveRulesChanged } from "../../core/governance/standing-end.ts";
import { type StandingOffer, standingOffer } from "../../core/governance/standing-terms.ts";
import { groundsOf } from "../../core/governance/answerers.ts";
import { versionBefore, versionOf } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { LAPSE_CLAUSES } from "../../core/transitions/exception-lapse.ts";
import { rejectionOf } from "../../core/transitions/exceptions.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { sees } from "../../ledger/sight/sight.ts";
import type { ApprovalRow } from "../approvals/describe-approval.ts";
import { readApproval, usesOfApproval } from "../approvals/read-approval.ts";
import { type StepLine, stepLineOf } from "../motions/describe-step.ts";
import { type EscalatedStep, readEscalated } from "../motions/read-escalated.ts";
import { type ReadMotion, readMotion } from "../motions/read-motion.ts";
import { nameOf } from "../people/names.ts";
import { mayPerform } from "../../core/transitions/oversight.ts";
import { maskedStep } from "../privacy/mask-record.ts";
import { ONLY_REVEALERS } from "./reveal-to-sign.ts";
import { answersOf, type GivenAnswer, type Need, needsOf, type Position, positionOf } from "./describe-answers.ts";
import { type Alike, findAlike } from "./find-alike.ts";

/** How a request stands. It holds little content, so a page can ask for it often. */
export interface RequestView {
  motion: ReadMotion["answer"];
  step: StepLine;
  /** The listed agent, and its owner's name. */
  agent: string;
  owner?: string;
  answers: GivenAnswer[];
  /** Only while it is open. */
  open?: { needs: Need[]; viewer: Position; offer?: StandingOffer; whyOnlyOnce?: string };
  refusal?: { by: string; reason?: string };
  approval?: ApprovalRow & { latestUses: StepLine[] };
  /** Else the viewer sees only this request, because it is left to them. */
  isStepInSight: boolean;
  isUsed: boolean;
  /** A no, to this request or another, blocks its action. */
  isBlocked: boolean;
  /** Why it has lapsed, as a clause. */
  lapse?: string;
}

async function readRequest(ledger: Ledger, id: string): Promise<ReadMotion> {
  const read = await readMotion(ledger, id);
  if (read.answer.kind === "exception") return read;
  throw new HoldfastError("not_found", `${id} is no request, but a motion: see /motions/${id}.`);
}

function offerOf({ governance, motion: { record }, answer }: ReadMotion): {
  offer?: StandingOffer;
  whyOnlyOnce?: string;
} {
  if (answer.isMasked) {
    return {
      whyOnlyOnce:
        "A label that came later covers part of this request, so it cannot be approved ahead. Signing records a reveal of what the label hides in the request.",
    };
  }
  const offer = standingOffer(record);
  if (!offer) return { whyOnlyOnce: "This action is of no kind that can be approved ahead." };
  return haveRulesChanged(groundsOf(requestOf(record)), versionOf(governance, record.version).policy, governance.policy)
    ? { whyOnlyOnce: "A rule behind this request has changed since, so it cannot be approved ahead." }
    : { offer };
}

export async function viewRequest(ledger: Ledger, id: string, viewer: string): Promise<RequestView> {
  const read = await readRequest(ledger, id);
  const { motion, governance, answer } = read;
  const { record, closed } = motion;
  const request = requestOf(record);
  const { now } = ledger;
  const trajectory = await ledger.transact(async (attempt) => (await attempt.peek(request.trajectory)).trajectory);
  const step = trajectory.steps.get(request.step)!;
  const { policy } = versionBefore(governance, closed?.index ?? Infinity);
  const { owner } = panelOf(record, policy, now);
  const approval = answer.standing && (await readApproval(ledger, id, viewer));
  function position(): Position {
    const found = positionOf(governance, motion, viewer, now);
    const isBarred = !found.whyNot && answer.isMasked && !mayPerform(governance.policy, viewer, "reveal", now);
    return isBarred ? { whyNot: ONLY_REVEALERS } : found;
  }
  return {
    motion: answer,
    step: stepLineOf(await maskedStep(ledger, step)),
    agent: request.listed,
    owner: owner && nameOf(policy, owner),
    answers: answersOf(governance, motion, now).map((one, place) => ({
      ...one,
      standing: answer.votes[place]!.standing,
    })),
    open:
      answer.status === "open"
        ? {
            needs: needsOf(governance, motion, now),
            viewer: position(),
            ...offerOf(read),
          }
        : undefined,
    refusal: answer.refusal && { by: nameOf(policy, answer.refusal.by), reason: answer.refusal.reason },
    approval: approval && { ...approval, latestUses: await usesOfApproval(ledger, id) },
    isStepInSight: sees(ledger.sight, step),
    isUsed: trajectory.spentExceptions.has(id),
    isBlocked: rejectionOf({ governance, trajectory }, step, now) !== undefined,
    lapse: answer.lapsed && LAPSE_CLAUSES[answer.lapsed],
  };
}

export interface RequestedAction {
  escalated: EscalatedStep;
  alike: Alike;
}

/** What was asked, and what led to it. No answer changes that, so a page asks for it once. */
export async function viewRequestedAction(ledger: Ledger, id: string, viewer: string): Promise<RequestedAction> {
  const read = await readRequest(ledger, id);
  return {
    escalated: (await readEscalated(ledger, read, viewer))!,
    alike: await findAlike(ledger, read.motion.record),
  };
}
