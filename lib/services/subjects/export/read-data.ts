import { versionOf } from "../../../core/governance/state.ts";
import { hasHappened, type Verdict } from "../../../core/records/decision.ts";
import type { StepPayload } from "../../../core/records/payload.ts";
import type { Policy } from "../../../core/records/policy.ts";
import type { StepRecord } from "../../../core/records/record.ts";
import type { Action } from "../../../core/records/step.ts";
import { reasonOf } from "../../../gate/explain.ts";
import { isAuthentic } from "../../../gate/payloads.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { erasureOf } from "../../../ledger/read/erasures.ts";
import { foldChain } from "../../../ledger/read/fold-chain.ts";
import { readPayloads } from "../../../ledger/read/parse.ts";
import { isBlank } from "../../../ledger/sight/veil-fold.ts";
import { inSlices } from "../../../ledger/slices.ts";
import { secretsOf } from "../../privacy/load-secrets.ts";
import { maskRecord } from "../../privacy/mask-record.ts";
import { maskAction } from "../../privacy/mask-step.ts";

const PAYLOADS_AT_ONCE = 32;
const CREDENTIAL = /key|secret|token|passw|credential/i;

export interface LabelChoice {
  name: string;
  /** It stays masked unless the reviewer says otherwise. */
  isWithheld: boolean;
}

/** A person's export is for their own data, and the company's credentials and secret files are none of it. */
export function labelChoices({ labels = {} }: Policy, tasks: StepRecord[]): LabelChoice[] {
  const names = new Set([...tasks.flatMap(({ terms }) => Object.keys(terms?.labels ?? {})), ...Object.keys(labels)]);
  const isOfFiles = (name: string): boolean => Object.hasOwn(labels, name) && labels[name]!.paths !== undefined;
  return [...names].sort().map((name) => ({ name, isWithheld: CREDENTIAL.test(name) || isOfFiles(name) }));
}

export interface ExportedStep {
  record: number;
  id: string;
  time: string;
  /** The time that its source gave, for a step that was reported afterwards. */
  reportedTime?: string | number;
  agent: string;
  type: Action["type"];
  verdict: Verdict;
  happened: boolean;
  reason: string;
  /** Absent if it was erased, or is not what its record hashed. */
  action?: Action;
}

export interface ExportedTrajectory {
  id: string;
  started: string;
  erased: boolean;
  /** Steps that whoever exported it may not see. */
  hiddenSteps: number;
  /** Why its records cannot all be trusted, if they were altered. */
  damage?: string;
  steps: AsyncIterable<ExportedStep>;
}

/** One at a time, so that an export of any size needs little memory. */
export async function* readTrajectories(
  ledger: Ledger,
  tasks: StepRecord[],
  withheld: ReadonlySet<string>,
): AsyncGenerator<ExportedTrajectory> {
  for (const { chain: id, time } of tasks) {
    const { steps, damage } = await foldChain(ledger, id);
    const seen = steps.filter((step) => !isBlank(step));
    yield {
      id,
      started: seen[0]?.time ?? time,
      erased: (await erasureOf(ledger, id)) !== undefined,
      hiddenSteps: steps.length - seen.length,
      damage: damage && `Record ${damage.index} ${damage.problem}.`,
      steps: readSteps(ledger, id, seen, withheld),
    };
  }
}

async function* readSteps(
  ledger: Ledger,
  trajectory: string,
  steps: StepRecord[],
  only: ReadonlySet<string>,
): AsyncGenerator<ExportedStep> {
  const secrets = await secretsOf(ledger, trajectory);
  for (let from = 0; from < steps.length; from += PAYLOADS_AT_ONCE) {
    const some = steps.slice(from, from + PAYLOADS_AT_ONCE);
    const payloads = await readPayloads<StepPayload>(
      ledger,
      some.map(({ index }) => index),
    );
    for (const step of some) {
      const { index: record, id, time, agent, effect, verdict, version } = step;
      const payload = payloads.get(record);
      const shown = isAuthentic(step, payload) && (await inSlices(maskAction(secrets, { step, payload }, { only })));
      yield {
        ...{ record, id, time, reportedTime: payload?.time, agent, type: effect.type, verdict },
        happened: hasHappened(step),
        reason: reasonOf(maskRecord(secrets, step), versionOf(ledger.head.governance, version).policy),
        action: shown ? shown.action : undefined,
      };
    }
  }
}
