import { ownerAt } from "../../core/governance/state.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { defined } from "../../core/records/json.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action, TaskAction } from "../../core/records/step.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Stage, stageOf } from "../../ledger/projections/status.ts";
import { type Fold, foldChain } from "../../ledger/read/fold-chain.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { inSlices } from "../../ledger/slices.ts";
import { nameAt } from "../people/names.ts";
import { secretsOfEach } from "../privacy/load-secrets.ts";
import { absenceInWords } from "../privacy/mask-content.ts";
import { maskerFor } from "../privacy/mask-step.ts";
import type { Masker } from "../privacy/mask-text.ts";
import { isBlank } from "../../ledger/sight/veil-fold.ts";

const REQUEST_LIMIT = 2000;
const PROMPT_LAG_MS = 10_000;
const NO_TASK: Partial<TaskAction> = {};

/** Who ran a trajectory: its agent's owner, or else whoever the adapter says, which nothing vouches for. */
export type Runner = { source: "owner"; id: string; name: string } | { source: "adapter"; name: string };

/** Where a trajectory came from, and what it was asked. All of it is masked, and erasure takes the content away. */
export interface Origin {
  runner?: Runner;
  project?: string;
  repository?: string;
  branch?: string;
  client?: string;
  /** One of the user's prompts, or else the task's goal, or words that say why there is neither. */
  request?: string;
}

/** A trajectory's title, which is its first request, and the rest of its origin. */
export interface Heading {
  goal?: string;
  /** No task is among the steps that the viewer sees, and there are others. */
  isTaskHidden?: true;
  origin: Omit<Origin, "request">;
}

export function headingOf({ request, ...origin }: Origin = {}): Heading {
  return { goal: request, origin };
}

/** A task, and the prompt to show for it. */
export interface Opened {
  task: StepRecord;
  prompt?: StepRecord;
}

/** In the order given. */
export async function originsOf(ledger: Ledger, all: Opened[], limit = REQUEST_LIMIT): Promise<Origin[]> {
  const chains = all.map(({ task }) => task.chain);
  const indexes = all.flatMap(({ task, prompt }) => (prompt ? [task.index, prompt.index] : [task.index]));
  const secrets = await secretsOfEach(ledger, chains);
  const payloads = await readPayloads<StepPayload>(ledger, indexes);
  const actionOf = (step: StepRecord | undefined): Action | undefined => {
    const payload = step && payloads.get(step.index);
    return step && isAuthentic(step, payload) ? payload.action : undefined;
  };
  const { governance } = ledger.head;
  const origins: Origin[] = [];
  for (const { task, prompt } of all) {
    const [opening, asking] = [actionOf(task), actionOf(prompt)];
    const { goal, project = task.terms?.project, origin } = opening?.type === "task" ? opening : NO_TASK;
    const asked = asking?.type === "prompt" ? asking : undefined;
    // As on the step's own page, where a label whose values were erased hides the whole text.
    const maskerOf = (step: StepRecord) => (): Masker => maskerFor(secrets.get(task.chain)!, step, { limit });
    const branch = asked?.branch ?? origin?.branch;
    const { user, ...place } = await maskEach({ ...origin, project, branch }, maskerOf(task));
    const { request } = await maskEach({ request: prompt ? asked?.content : goal }, maskerOf(prompt ?? task));
    const owner = ownerAt(governance, task);
    const runner: Runner | undefined =
      owner !== undefined
        ? { source: "owner", id: owner, name: nameAt(governance, owner, task.index) }
        : user === undefined
          ? undefined
          : { source: "adapter", name: user };
    origins.push(defined({ ...place, runner, request: request ?? (await absenceInWords(ledger, task)) }));
  }
  return origins;
}

async function maskEach<Name extends string>(
  texts: Partial<Record<Name, string>>,
  newMasker: () => Masker,
): Promise<Partial<Record<Name, string>>> {
  const masked: Partial<Record<Name, string>> = {};
  for (const [name, text] of Object.entries(texts) as [Name, string | undefined][]) {
    if (text !== undefined) masked[name] = await inSlices(newMasker().text(text));
  }
  return masked;
}

function taskIn({ trajectory, steps }: Fold): StepRecord | undefined {
  return trajectory.task?.step ?? steps.find(({ effect }) => effect.type === "task");
}

export function promptsIn({ steps }: Fold): StepRecord[] {
  return steps.filter((step) => step.effect.type === "prompt" && isAdmitted(step));
}

export async function originWith(ledger: Ledger, fold: Fold, prompt: StepRecord | undefined): Promise<Origin> {
  const task = taskIn(fold);
  return task ? (await originsOf(ledger, [{ task, prompt }]))[0]! : {};
}

export async function readHeading(ledger: Ledger, fold: Fold): Promise<Heading> {
  const heading = headingOf(await originWith(ledger, fold, promptsIn(fold)[0]));
  return heading.goal === undefined && fold.steps.some(isBlank) ? { ...heading, isTaskHidden: true } : heading;
}

/** Whether a trajectory is over is told to all who see any of it. */
export async function wholeStageOf(ledger: Ledger, fold: Fold): Promise<Stage> {
  return stageOf((ledger.sight ? await foldChain(ledger.whole, fold.trajectory.id) : fold).steps);
}

/** What the agent had last been asked at the record with index `at`. `hasEnded` is about the present. */
export async function readOrigin(
  ledger: Ledger,
  trajectory: string,
  at = Infinity,
): Promise<Origin & { hasEnded: boolean }> {
  const fold = await foldChain(ledger, trajectory);
  const prompts = promptsIn(fold);
  // Nobody waits for a prompt to be recorded, so a quick first call can come just before it.
  const isJustAfter = ({ time }: StepRecord): boolean =>
    fold.steps.some((step) => step.index === at && Date.parse(time) - Date.parse(step.time) < PROMPT_LAG_MS);
  const prompt = prompts.findLast(({ index }) => index <= at) ?? prompts.slice(0, 1).find(isJustAfter);
  return { ...(await originWith(ledger, fold, prompt)), hasEnded: (await wholeStageOf(ledger, fold)).ended === true };
}
