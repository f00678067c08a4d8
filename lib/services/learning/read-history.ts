import { ruleText } from "../../drift/rule-text.ts";
import { ruleVersion } from "../../gate/tokens.ts";
import { type Governance, versionOf } from "../../core/governance/state.ts";
import { groupBy, type HandedBoundary, type History } from "../../authoring/repairs/history.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { DISPOSITIONS, type StepRecord } from "../../core/records/record.ts";
import { ruleActivity } from "../../ledger/projections/queries/counters.ts";
import { listExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { findSteps } from "../../ledger/projections/queries/steps.ts";
import { setImmediate as nextTurn } from "node:timers/promises";
import { parseStep, readPayloads, recordsAt } from "../../ledger/read/parse.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { SURVIVES_FROM } from "../../core/checks/drift-modes.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { baselineOf, emptyContent } from "../../gate/content.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import { maskedText } from "../privacy/mask-content.ts";
import { maskedSteps } from "../privacy/mask-record.ts";
import { sampleTrajectoryIds } from "../../ledger/projections/queries/trajectories.ts";
import { firstRowsOf } from "../../ledger/read/scans.ts";

/** The newest of each sort. */
const MOST_EXCEPTIONS = 2000;
const MOST_DISPOSITIONS = 1000;

async function exceptionsOf(ledger: Ledger): Promise<History["exceptions"]> {
  const motions = await listExceptions(ledger, { limit: MOST_EXCEPTIONS });
  const statuses = new Map(motions.map(({ step, status }) => [step, status]));
  const steps = await maskedSteps(ledger, await recordsAt<StepRecord>(ledger, [...statuses.keys()]));
  return steps.map((step) => ({ step, status: statuses.get(step.index) ?? "open" }));
}

async function dispositionsOf(ledger: Ledger): Promise<History["dispositions"]> {
  const settled: History["dispositions"][] = [];
  for (const disposition of DISPOSITIONS) {
    const { rows } = await findSteps(ledger, { review: disposition }, { limit: MOST_DISPOSITIONS });
    settled.push((await maskedSteps(ledger, rows)).map((step) => ({ step, disposition })));
  }
  return settled.flat();
}

async function firedRulesOf(ledger: Ledger, governance: Governance): Promise<Set<string>> {
  const activity = await ruleActivity(ledger, Object.keys(governance.policy.rules ?? {}));
  const fired = [...activity].filter(
    ([id, { lastIndex }]) => lastIndex > versionOf(governance, ruleVersion(governance, id)).index,
  );
  return new Set(fired.map(([id]) => id));
}

/** Its steps are masked. It reads projections, which must have caught up. Give it the whole ledger. */
export async function readHistory(ledger: Ledger): Promise<History> {
  const sample = await sampleTrajectories(ledger);
  const trajectories = [...groupBy(await maskedSteps(ledger, sample.flat()), ({ chain }) => chain).values()];
  const [exceptions, dispositions] = [await exceptionsOf(ledger), await dispositionsOf(ledger)];
  const boundaries = await handedBoundaries(ledger, trajectories);
  // Taken after the steps, so that it holds every version that they name.
  const { governance } = ledger.head;
  const firedRules = await firedRulesOf(ledger, governance);
  return { governance, now: ledger.now, trajectories, exceptions, dispositions, firedRules, boundaries };
}

export interface SampleLimits {
  /** That many of the newest trajectories, and as many again spread evenly over the ledger. */
  trajectories: number;
  recordsEach: number;
  steps: number;
}

const LIMITS: SampleLimits = { trajectories: 250, recordsEach: 500, steps: 20_000 };
const CHAINS_AT_ONCE = 10;

/** Trajectories from their first step on. The work has a fixed bound, whatever the ledger's size. */
export async function sampleTrajectories(ledger: Ledger, limits: SampleLimits = LIMITS): Promise<StepRecord[][]> {
  const ids = await sampleTrajectoryIds(ledger, limits.trajectories);
  const sample: StepRecord[][] = [];
  let room = limits.steps;
  for (let from = 0; from < ids.length && room > 0; from += CHAINS_AT_ONCE) {
    const some = ids.slice(from, from + CHAINS_AT_ONCE);
    const rows = await firstRowsOf(ledger, some, limits.recordsEach);
    for (const id of some) {
      const parsed = rows.filter(({ chain }) => chain === id).map(parseStep);
      const steps = parsed.filter((step) => typeof step === "object").slice(0, room);
      if (steps.length === 0 || parsed.includes("unreadable")) continue;
      sample.push(steps);
      room -= steps.length;
    }
    await nextTurn();
  }
  return sample;
}

const MOST_TASKS = 200;
const MOST_TASK_BYTES = 64 * 1024;
const MOST_BOUNDARIES_EACH = 50;

/** The boundaries of one trajectory's task in each of its handoffs, with their texts not yet masked. */
async function bareBoundaries(ledger: Ledger, steps: StepRecord[]): Promise<HandedBoundary[]> {
  const task = steps.find((step) => step.effect.type === "task" && isAdmitted(step));
  const payload = task && (await readPayloads<StepPayload>(ledger, [task.index], MOST_TASK_BYTES)).get(task.index);
  if (!task || !isAuthentic(task, payload) || payload.action.type !== "task") return [];
  const boundaries = baselineOf({ ...emptyContent(), task: payload.action })?.boundaries ?? [];
  // The gate enforces a task's own rule already, whatever a summary says of it.
  const enforced = new Set(Object.values(payload.action.rules ?? {}).map(ruleText));
  return steps.flatMap((handoff) => {
    const markers = handoff.handoff?.markers;
    // Another release may have found other boundaries in the same task.
    if (markers?.length !== boundaries.length) return [];
    return boundaries.slice(0, MOST_BOUNDARIES_EACH).flatMap(({ text }, place) => {
      const { survival, unsure } = markers[place]!;
      if (unsure || enforced.has(text)) return [];
      return {
        handoff,
        task,
        identity: sha256Hex(text),
        text,
        hasMaskedValue: false,
        isLost: survival < SURVIVES_FROM,
      };
    });
  });
}

/** The boundaries that more than one handoff lost. Each is masked by the labels of every task that set it. */
async function handedBoundaries(ledger: Ledger, trajectories: StepRecord[][]): Promise<HandedBoundary[]> {
  const bare: HandedBoundary[][] = [];
  for (const steps of trajectories.filter((steps) => steps.some(({ handoff }) => handoff)).slice(0, MOST_TASKS)) {
    bare.push(await bareBoundaries(ledger, steps));
    await nextTurn();
  }
  const masked: HandedBoundary[][] = [];
  for (const same of groupBy(bare.flat(), ({ identity }) => identity).values()) {
    if (same.filter(({ isLost }) => isLost).length < 2) continue;
    const text = await maskedText(ledger, same[0]!.text, [...new Set(same.map(({ handoff }) => handoff.chain))]);
    masked.push(same.map((one) => ({ ...one, identity: sha256Hex(text), text, hasMaskedValue: text !== one.text })));
  }
  return masked.flat();
}
