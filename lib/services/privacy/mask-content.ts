import { isAuthentic } from "../../gate/payloads.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { erasureOf } from "../../ledger/read/erasures.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Action } from "../../core/records/step.ts";
import { policySecrets, secretsOf, secretsOfEach } from "./load-secrets.ts";
import { maskAction, type MaskedAction, maskerFor } from "./mask-step.ts";
import { Masker, type MaskOptions, maskSlice } from "./mask-text.ts";
import { readPayloads } from "../../ledger/read/parse.ts";

const GOAL_LIMIT = 2000;
const CONTENT_LIMIT = 20_000;

/** `altered`: the stored content is missing, or is not what the record's hash commits to. */
export type MaskedContent = ({ state: "shown" } & MaskedAction) | { state: "erased" } | { state: "altered" };

const IN_PLACE_OF = { erased: "(content erased)", altered: "(content missing or altered)" } as const;

async function absence(ledger: Ledger, { chain }: StepRecord): Promise<"erased" | "altered"> {
  // Another replica may have erased it just now.
  return (await erasureOf({ store: ledger.store, head: await ledger.lastSoundHead() }, chain)) ? "erased" : "altered";
}

/** What to show in place of content that is gone. */
export async function absenceInWords(ledger: Ledger, step: StepRecord): Promise<string> {
  return IN_PLACE_OF[await absence(ledger, step)];
}

/** Each task's goal by its record's index: masked and cut, or words that say why there is none. */
export async function maskedGoals(ledger: Ledger, tasks: StepRecord[]): Promise<Map<number, string>> {
  const secrets = await secretsOfEach(
    ledger,
    tasks.map(({ chain }) => chain),
  );
  const payloads = await readPayloads<StepPayload>(
    ledger,
    tasks.map(({ index }) => index),
  );
  const goals = new Map<number, string>();
  for (const task of tasks) {
    const payload = payloads.get(task.index);
    if (!isAuthentic(task, payload)) goals.set(task.index, await absenceInWords(ledger, task));
    else if (payload.action.type === "task") {
      const masker = maskerFor(secrets.get(task.chain)!, task, { limit: GOAL_LIMIT });
      goals.set(task.index, await inSlices(masker.text(payload.action.goal)));
    }
  }
  return goals;
}

/** With `reveal`, hand the result on only once a reveal of each label in `revealed` is on the ledger. */
export async function maskedContent(
  ledger: Ledger,
  step: StepRecord,
  { limit = CONTENT_LIMIT, reveal }: Pick<MaskOptions, "limit" | "reveal"> = {},
): Promise<MaskedContent> {
  const secrets = await secretsOf(ledger, step.chain);
  const payload = (await readPayloads<StepPayload>(ledger, [step.index])).get(step.index);
  if (!isAuthentic(step, payload)) return { state: await absence(ledger, step) };
  return { state: "shown", ...(await inSlices(maskAction(secrets, { step, payload }, { limit, reveal }))) };
}

/** The step's action, masked and cut. Undefined if its content was erased or altered: `maskedContent` says which. */
export async function maskedAction(ledger: Ledger, step: StepRecord): Promise<Action | undefined> {
  const content = await maskedContent(ledger, step);
  return content.state === "shown" ? content.action : undefined;
}

/** Masked by the policy's labels and by those of these trajectories. For what a person wrote, use `maskedWords`. */
export async function maskedText(ledger: Ledger, text: string, trajectoryIds: string[]): Promise<string> {
  const all =
    trajectoryIds.length === 0 ? [await policySecrets(ledger)] : (await secretsOfEach(ledger, trajectoryIds)).values();
  const found = [];
  for (const secrets of all) found.push(await inSlices(new Masker(secrets).find(text)));
  return maskSlice(text, found.flat(), 0, text.length);
}
