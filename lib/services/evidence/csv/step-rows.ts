import { LRUCache } from "lru-cache";
import { versionOf } from "../../../core/governance/state.ts";
import { reasonOf } from "../../../gate/explain.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { inSlices } from "../../../ledger/slices.ts";
import { isRealised } from "../../../core/records/decision.ts";
import type { StepRecord } from "../../../core/records/record.ts";
import { VERBS } from "../../../core/records/scope.ts";
import { maskedNote } from "../words.ts";
import { maskedContent } from "../../privacy/masked-content.ts";
import { secretsOfEach } from "../../privacy/load-secrets.ts";
import { Masker } from "../../privacy/masker.ts";
import type { Secrets } from "../../privacy/secrets.ts";
import type { Cell } from "./cells.ts";
import { pagesOf, standingDispositions, type Stretch } from "./read-records.ts";

/** Characters of one text. A spreadsheet's cell holds 32,767. */
const TEXT_LIMIT = 4000;

const COLUMNS = [
  ...["index", "time", "trajectory", "step", "agent", "source", "action", "effect", "labels"],
  ...["verdict", "outcome", "failed", "rules", "drift", "reason", "policy_version"],
  ...["disposition", "settled_by", "settled_at", "note"],
];

export function describeOutcome(step: StepRecord): string {
  if (step.verdict === "admit") return "admitted";
  return isRealised(step) ? "realised" : "prevented";
}

/** A record was masked by the labels of its day. A label that came later may match more of it. */
function masked(secrets: Secrets, text: string): Promise<string> {
  return inSlices(new Masker(secrets, { limit: TEXT_LIMIT }).text(text));
}

function effectOf({ effect }: StepRecord): string {
  return VERBS.flatMap((verb) => (effect[verb] ? `${verb}: ${effect[verb].join(" ")}` : [])).join(" | ");
}

async function contentOf(ledger: Ledger, step: StepRecord): Promise<string> {
  const content = await maskedContent(ledger, step, { limit: TEXT_LIMIT });
  return content.state === "shown" ? JSON.stringify(content.action) : `(${content.state})`;
}

/** The heading, then a row for each step with the disposition that stands. */
export async function* stepRows(
  ledger: Ledger,
  { stretch, size, content }: { stretch: Stretch; size: number; content: boolean },
): AsyncGenerator<Cell[]> {
  yield content ? [...COLUMNS, "content"] : COLUMNS;
  const standing = await standingDispositions(ledger, stretch, size);
  const notes = new LRUCache<number, string>({ max: 1000 });
  for await (const steps of pagesOf(ledger, "step", stretch)) {
    const allSecrets = await secretsOfEach(ledger, [...new Set(steps.map(({ chain }) => chain))]);
    for (const step of steps) {
      const { index, time, chain, id, agent, source, effect, verdict, failed, rules, drift, version } = step;
      const secrets = allSecrets.get(chain)!;
      const reason = reasonOf(step, versionOf(ledger.head.governance, version).policy);
      const settled = standing.get(index);
      if (settled && !notes.has(settled.index))
        notes.set(settled.index, await maskedNote(ledger, settled, settled.steps));
      yield [
        ...[index, time, chain, id, agent, source, effect.type, await masked(secrets, effectOf(step)), effect.labels],
        ...[verdict, describeOutcome(step), failed, rules, drift, await masked(secrets, reason), version],
        ...[settled?.disposition, settled?.person, settled?.time, settled && notes.get(settled.index)],
        ...(content ? [await contentOf(ledger, step)] : []),
      ];
    }
  }
}
