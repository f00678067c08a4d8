import { explainHandoff, type HandoffExplanation, type Survivor } from "../../drift/handoff/score.ts";
import { isAuthentic } from "../../engine/payloads.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { HandoffScore } from "../../records/effect.ts";
import { HoldfastError } from "../../records/errors.ts";
import type { StepPayload } from "../../records/payload.ts";
import type { StepRecord } from "../../records/record.ts";
import { maskedContent, maskedGoals } from "../masked-content.ts";
import { maskExcerpt } from "../masking/excerpts.ts";
import { secretsOf } from "../masking/load-secrets.ts";
import { labelledByOrigin, maskerFor } from "../masking/mask-step.ts";
import { readPayloads } from "../masking/read-stored.ts";
import { foldOf } from "../trajectory/fold.ts";
import { cutSentence, taskWordsOf } from "../trajectory/task-words.ts";

const MOST_SENTENCES = 100;

export interface HandoffView {
  recorded: HandoffScore;
  /** Absent once the content is erased. The sentences are paired again for each request. */
  texts?: Pick<HandoffExplanation, "markers" | "facts"> & { goal: string; summary: string };
}

/** What the task said beside what was handed on, masked. */
export async function handoffOf(ledger: Ledger, step: StepRecord): Promise<HandoffView> {
  const recorded = step.handoff;
  if (!recorded) throw new HoldfastError("not_found", `Step ${step.index} is no scored handoff.`);
  const secrets = await secretsOf(ledger, step.chain);
  const task = (await foldOf(ledger, step.chain)).trajectory.task?.step;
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
