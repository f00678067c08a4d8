import { versionOf } from "../../core/governance/state.ts";
import { reasonOf } from "../../gate/explain.ts";
import { groupBy } from "../../authoring/repairs/history.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { reviewSubjectOf } from "../../ledger/projections/review-subject.ts";
import type { Verdict } from "../../core/records/decision.ts";
import { policySecrets } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-step.ts";
import { type StepLine, stepLineOf } from "../motions/step-line.ts";
import { countSteps, findSteps } from "../../ledger/projections/queries/steps.ts";

const MOST_STEPS = 500;
const MOST_CAUSES = 20;

/** What the gate would have done with the steps that it only observed, an agent's unlisted delegates' included. */
export interface TrialRun {
  verdicts: Record<Verdict, number>;
  /** The commonest first, among the newest `stepsRead` steps that would not have been admitted as they were. */
  causes: { count: number; reason: string; latest: StepLine }[];
  stepsRead: number;
  /** Its latest observed step was reported afterwards. A change of mode does nothing for such steps. */
  bypassesGate: boolean;
}

export async function trialRunOf(ledger: Ledger, who: { caller: string } | { agent: string }): Promise<TrialRun> {
  const count = (verdict: Verdict): Promise<number> => countSteps(ledger, { ...who, enforced: false, verdict });
  const { rows } = await findSteps(ledger, { ...who, outcome: "realised" }, { limit: MOST_STEPS });
  const [latest] = (await findSteps(ledger, { ...who, enforced: false }, { limit: 1 })).rows;
  const secrets = await policySecrets(ledger);
  const causes = [...groupBy(rows, (step) => JSON.stringify([step.verdict, reviewSubjectOf(step)])).values()]
    .sort((first, second) => second.length - first.length)
    .slice(0, MOST_CAUSES)
    .map((steps) => {
      const step = maskRecord(secrets, steps[0]!);
      const { policy } = versionOf(ledger.head.governance, step.version);
      return { count: steps.length, reason: reasonOf(step, policy), latest: stepLineOf(step) };
    });
  return {
    verdicts: {
      admit: await count("admit"),
      redact: await count("redact"),
      escalate: await count("escalate"),
      block: await count("block"),
    },
    causes,
    stepsRead: rows.length,
    bypassesGate: latest !== undefined && latest.source !== "gate",
  };
}
