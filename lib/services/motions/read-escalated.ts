import { entriesBehind } from "../../core/checks/entries-behind.ts";
import { versionOf } from "../../core/governance/state.ts";
import { defined, own } from "../../core/records/json.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action } from "../../core/records/step.ts";
import { saltedHash } from "../../core/transitions/seal.ts";
import { ruleText } from "../../drift/rule-text.ts";
import { UNCERTAIN_REASONS } from "../../extract/shell/findings.ts";
import { explainFinding, reasonOf } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { maskedAction, maskedContent } from "../privacy/mask-content.ts";
import { type MaskedStep, maskedStep } from "../privacy/mask-record.ts";
import { readOrigin } from "../trajectories/read-origin.ts";
import { stepLineOf } from "./describe-step.ts";
import type { ReadMotion } from "./read-motion.ts";

/** Far more than a page shows, since a vote is for all of the action. */
const MOST_CHARACTERS = 1_000_000;

/** What an exception would admit, for whoever answers it, on a page or in a terminal. */
export interface EscalatedStep {
  why: string;
  /** Each finding that escalated: a rule's text with its name, or else the gate's sentence. */
  reasons: { text: string; rule?: string }[];
  /** By its adapter's word, masked. `user` is given only for an agent with no owner. */
  origin: { request?: string; project?: string; branch?: string; client?: string; user?: string };
  /** From the record, which outlives the content. */
  effect: string;
  /** Masked. Absent once it is erased, or if it was altered. */
  action?: Action;
  isCut: boolean;
  /** Ties `action` to the hash in the motion. Only for its voters while it is open, and nothing is masked or cut. */
  salt?: string;
  /** For `changes`: the command that made them, and those of them that need the approval. Masked. */
  command?: string;
  objectedTo?: string;
}

function mayHaveSalt({ answer, governance }: ReadMotion, person: string): boolean {
  if (answer.status !== "open" || answer.isMasked) return false;
  return answer.awaiting?.includes(person) || own(governance.policy.authorities, person) !== undefined;
}

export async function readEscalated(
  ledger: Ledger,
  read: ReadMotion,
  person: string,
): Promise<EscalatedStep | undefined> {
  const { body } = read.motion.record;
  if (body.kind !== "exception") return undefined;
  const { steps, task } = await ledger.transact(async (attempt) => (await attempt.peek(body.trajectory)).trajectory);
  const step = steps.get(body.step)!;
  const judged = { step, policy: versionOf(read.governance, step.version).policy, task: task?.step };
  // Whoever must answer for another team's agent needs to know what it was asked.
  const reader = sees(ledger.sight, step) ? ledger : ledger.whole;
  const { request, project, branch, client, runner } = await readOrigin(reader, body.trajectory, step.index);
  const shown = await maskedStep(ledger, step);
  const facts = {
    why: reasonOf(shown, judged.policy),
    reasons: await reasonsFor(ledger, { ...judged, step: shown }),
    origin: defined({ request, project, branch, client, user: runner?.source === "adapter" ? runner.name : undefined }),
    effect: stepLineOf(shown).effect,
  };
  const content = await maskedContent(ledger, step, { limit: MOST_CHARACTERS });
  if (content.state !== "shown") return { ...facts, isCut: false };
  const { action, isCut } = content;
  const { salt, seed } = (await readPayloads<StepPayload>(ledger, [step.index])).get(step.index) ?? {};
  // Without a seed, one salt serves the whole trajectory, and would let the masked values of its other steps be guessed.
  const isOwnSalt = salt !== undefined && seed !== undefined;
  const isCheckable = isOwnSalt && mayHaveSalt(read, person) && saltedHash(salt, action) === body.action;
  const command = await commandBehind(ledger, step, steps);
  return defined({
    ...facts,
    action,
    isCut,
    salt: isCheckable ? salt : undefined,
    command,
    objectedTo: objectedTo(judged, shown),
  });
}

interface Escalated {
  step: StepRecord;
  policy: Policy;
  task?: StepRecord;
}

async function reasonsFor(ledger: Ledger, { step, policy, task }: Escalated): Promise<EscalatedStep["reasons"]> {
  const findings = (step.findings ?? []).filter(({ verdict }) => verdict === "escalate");
  const opening = task && findings.some(({ ofTask }) => ofTask) ? await maskedAction(ledger, task) : undefined;
  const reasons = findings.map((finding) => {
    const { rule: id = "", ofTask } = finding;
    const rule = own(ofTask ? (opening?.type === "task" ? opening.rules : undefined) : policy.rules, id);
    if (rule) return { text: ruleText(rule), rule: `${ofTask ? "the task's rule" : "rule"} ${id}` };
    const doubts = finding.code === "uncertain" ? (step.effect.uncertain ?? []) : [];
    const words = doubts.map((doubt) => own<string>(UNCERTAIN_REASONS, doubt) ?? doubt.replaceAll("_", " "));
    if (words.length > 0) return { text: `The gate cannot tell what it would do: ${words.join("; and ")}.` };
    const clause = explainFinding(finding, step, policy);
    return { text: `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.` };
  });
  return [...new Map(reasons.map((reason) => [JSON.stringify(reason), reason])).values()];
}

function objectedTo(judged: Escalated, shown: MaskedStep): string | undefined {
  const { effect, findings = [] } = judged.step;
  const behind = effect.type === "changes" ? findings.flatMap((finding) => entriesBehind(finding, judged)) : [];
  const lines = behind.map(({ verb, entry }) => `${verb} ${shown.effect[verb]![effect[verb]!.indexOf(entry)]}`);
  return [...new Set(lines)].join("\n") || undefined;
}

/** The command that made a step's changes, masked. */
async function commandBehind(
  ledger: Ledger,
  { effect, terms }: StepRecord,
  steps: ReadonlyMap<string, StepRecord>,
): Promise<string | undefined> {
  const step = effect.type === "changes" ? steps.get(terms?.of ?? "") : undefined;
  const action = step && (await maskedAction(ledger, step));
  return action?.type === "shell" ? action.command : undefined;
}
