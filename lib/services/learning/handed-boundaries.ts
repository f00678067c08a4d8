import { setImmediate as nextTurn } from "node:timers/promises";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { KEPT } from "../../drift/handoff/survival.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { baselineOf, emptyContent } from "../../gate/content.ts";
import { groupBy, type HandedBoundary } from "../../authoring/repairs/history.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { maskedText } from "../privacy/masked-content.ts";
import { readPayloads } from "../privacy/read-stored.ts";

const MOST_TASKS = 200;
const MOST_TASK_BYTES = 64 * 1024;
const MOST_BOUNDARIES_EACH = 50;

/** The boundaries of one trajectory's task in each of its handoffs, with their texts still bare. */
async function bareBoundaries(ledger: Ledger, steps: StepRecord[]): Promise<HandedBoundary[]> {
  const task = steps.find((step) => step.effect.type === "task" && isAdmitted(step));
  const payload = task && (await readPayloads<StepPayload>(ledger, [task.index], MOST_TASK_BYTES)).get(task.index);
  if (!task || !isAuthentic(task, payload) || payload.action.type !== "task") return [];
  const boundaries = baselineOf({ ...emptyContent(), task: payload.action })?.boundaries ?? [];
  // The gate enforces a task's own rule already, whatever a summary says of it.
  const enforced = new Set(Object.values(payload.action.rules ?? {}).map(({ text }) => text));
  return steps.flatMap((handoff) => {
    const markers = handoff.handoff?.markers;
    // Another release may have found other boundaries in the same task.
    if (markers?.length !== boundaries.length) return [];
    return boundaries.slice(0, MOST_BOUNDARIES_EACH).flatMap(({ text }, place) => {
      const { survival, unsure } = markers[place]!;
      if (unsure || enforced.has(text)) return [];
      return { handoff, identity: sha256Hex(text), text, hasMaskedValue: false, isLost: survival < KEPT };
    });
  });
}

/** The boundaries that more than one handoff lost. Each is masked by the labels of every task that set it. */
export async function handedBoundaries(ledger: Ledger, trajectories: StepRecord[][]): Promise<HandedBoundary[]> {
  const bare: HandedBoundary[][] = [];
  for (const steps of trajectories.filter((steps) => steps.some(({ handoff }) => handoff)).slice(0, MOST_TASKS)) {
    bare.push(await bareBoundaries(ledger, steps));
    await nextTurn();
  }
  const masked: HandedBoundary[][] = [];
  for (const same of groupBy(bare.flat(), ({ identity }) => identity).values()) {
    if (same.filter(({ isLost }) => isLost).length < 2) continue;
    const text = await maskedText(ledger, same[0]!.text, [...new Set(same.map(({ handoff }) => handoff.chain))]);
    masked.push(same.map((one) => ({ ...one, text, hasMaskedValue: text !== one.text })));
  }
  return masked.flat();
}
