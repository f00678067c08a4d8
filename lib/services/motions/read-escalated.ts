import { versionOf } from "../../core/governance/state.ts";
import { defined } from "../../core/records/json.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action } from "../../core/records/step.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import { reasonOf } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { maskedAction, maskedContent } from "../privacy/mask-content.ts";
import { stepLineOf } from "./describe-step.ts";
import type { ReadMotion } from "./read-motion.ts";

/** Far more than a page shows, since a vote is for all of the action. */
const MOST_CHARACTERS = 1_000_000;

/** What an exception would admit, for an authority who votes with a key file. */
export interface EscalatedStep {
  why: string;
  /** From the record, which outlives the content. */
  effect: string;
  /** Masked. Absent once it is erased, or if it was altered. */
  action?: Action;
  isCut: boolean;
  /** Ties `action` to the hash in the motion. Only while the motion is open, and nothing is masked or cut. */
  salt?: string;
  /** For `changes`: the command that made them, masked. */
  command?: string;
}

export async function readEscalated(ledger: Ledger, read: ReadMotion): Promise<EscalatedStep | undefined> {
  const { body } = read.motion.record;
  if (body.kind !== "exception") return undefined;
  const { steps } = await ledger.transact(async (attempt) => (await attempt.peek(body.trajectory)).trajectory);
  const step = steps.get(body.step)!;
  const facts = {
    why: reasonOf(step, versionOf(read.governance, step.version).policy),
    effect: stepLineOf(step).effect,
  };
  const content = await maskedContent(ledger, step, { limit: MOST_CHARACTERS });
  if (content.state !== "shown") return { ...facts, isCut: false };
  const { action, isCut } = content;
  const salt = (await readPayloads<StepPayload>(ledger, [step.index])).get(step.index)?.salt;
  const isCheckable = read.answer.status === "open" && salt !== undefined && saltedHash(salt, action) === body.action;
  const command = await commandBehind(ledger, step, steps);
  return defined({ ...facts, action, isCut, salt: isCheckable ? salt : undefined, command });
}

/** The command that made a step's changes, masked. */
export async function commandBehind(
  ledger: Ledger,
  { effect, terms }: StepRecord,
  steps: ReadonlyMap<string, StepRecord>,
): Promise<string | undefined> {
  const step = effect.type === "changes" ? steps.get(terms?.of ?? "") : undefined;
  const action = step && (await maskedAction(ledger, step));
  return action?.type === "shell" ? action.command : undefined;
}
