import { explainHandoff, type HandoffExplanation, type Survivor } from "../../drift/handoff/score.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { HandoffScore } from "../../core/records/effect.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { maskedContent, maskedGoals } from "../privacy/mask-content.ts";
import { maskExcerpt } from "../privacy/mask-text.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { labelledByOrigin, maskerFor } from "../privacy/mask-step.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { foldChain } from "../../ledger/read/fold-chain.ts";
import { cutSentence, taskWordsOf } from "../trajectories/quote-task.ts";

const MOST_SENTENCES = 100;

export interface HandoffView {
  recorded: HandoffScore;
  /** Absent once the content is erased. The sentences are paired again for each request. */
  texts?: Pick<HandoffExplanation, "markers" | "facts"> & { goal: string; summary: string };
  /** The texts are absent because the task is out of the viewer's sight. */
  isTaskHidden?: true;
}

/** What the task said beside what was handed on, masked. */
export async function handoffOf(ledger: Ledger, step: StepRecord): Promise<HandoffView> {
  const recorded = step.handoff;
  if (!recorded) throw new HoldfastError("not_found", `Step ${step.index} is no scored handoff.`);
  const secrets = await secretsOf(ledger, step.chain);
  const task = (await foldChain(ledger, step.chain)).trajectory.task?.step;
  if (!task && ledger.sight) return { recorded, isTaskHidden: true };
  const { baseline, mask } = await taskWordsOf(ledger, task, secrets);
  const payload = (await readPayloads<StepPayload>(ledger, [step.index])).get(step.index);
  if (!task || !baseline || !isAuthentic(step, payload) || !("content" in payload.action)) return { recorded };

  const whole = payload.action.content ?? "";
  const matches = [
    ...(await inSlices(maskerFor(secrets, step).find(whole))),
    ...labelledByOrigin(secrets, step, payload),
  ];
  const masked = <Kind extends Survivor>(survivor: Kind): Kind => ({
    ...survivor,
    text: mask(survivor.text),
    sentence: survivor.sentence && cutSentence(maskExcerpt(survivor.sentence, { whole, matches })),
  });
  const { markers, facts } = explainHandoff(baseline, whole);
  const [goals, content] = await Promise.all([maskedGoals(ledger, [task]), maskedContent(ledger, step)]);
  return {
    recorded,
    texts: {
      goal: goals.get(task.index) ?? "",
      summary: (content.state === "shown" && "content" in content.action && content.action.content) || "",
      markers: markers.slice(0, MOST_SENTENCES).map(masked),
      facts: facts.slice(0, MOST_SENTENCES).map(masked),
    },
  };
}
