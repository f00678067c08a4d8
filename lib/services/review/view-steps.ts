import type { Governance } from "../../core/governance/state.ts";
import { reasonOf } from "../../gate/explain.ts";
import { unescaped } from "../../ledger/projections/text.ts";
import { type Verdict, VERDICTS } from "../../core/records/decision.ts";
import type { DriftMode } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { ActionType } from "../../core/records/step.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { maskedSteps } from "../privacy/mask-record.ts";

const LONGEST = 300;

/** A step as a list shows it. It is made from the record alone, so it holds no content. */
export interface StepRow {
  index: number;
  id: string;
  trajectory: string;
  agent: string;
  time: string;
  verdict: Verdict;
  enforced: boolean;
  drift: DriftMode[];
  type: ActionType;
  /** The paths, hosts, programs, tool or audience that it touches. */
  target: string;
  /** Absent for a step with nothing to remark on. */
  reason?: string;
  motion?: string;
}

function targetOf({ effect, terms }: StepRecord): string {
  const { type, run = [], call = [], fetch = [], write = [], read = [], tell = [] } = effect;
  if (type === "result")
    return `of ${terms?.of}${terms?.ok ? "" : terms?.ok === false ? ", failed" : ", outcome not known"}`;
  if (type === "finish") return terms?.ok ? "ok" : "failed";
  if (terms?.key !== undefined) return terms.key;
  const places = [...fetch, ...(effect.delete ?? []), ...write, ...read].slice(0, 20);
  const parts = [[...run, ...call].slice(0, 20), places, tell.map((audience) => `to ${audience}`)];
  return parts.flatMap((entries) => entries.map(unescaped).join(", ") || []).join(" · ");
}

/** The verdict stands beside it, so the sentence's opening is left off. */
function groundsOf(step: StepRecord, { history, policy }: Governance): string {
  const grounds = reasonOf(step, history[step.version - 1]?.policy ?? policy).replace(/^.*?: /, "");
  return grounds.replace(
    /^(?:the|this|its|all|only|rule|label|grant|exception|standing|read|write|delete|run|fetch|call|tell|handing) /,
    (word) => word[0]!.toUpperCase() + word.slice(1),
  );
}

export async function stepRowsOf(ledger: Ledger, steps: StepRecord[]): Promise<StepRow[]> {
  const masked = await maskedSteps(ledger, steps);
  const { governance } = ledger.head;
  return masked.flatMap((step) => {
    try {
      const { index, id, chain: trajectory, agent, time, verdict, enforced, drift = [], motion } = step;
      const isRemarkable = verdict !== "admit" || drift.length > 0 || step.waived || step.basis;
      const reason = isRemarkable ? groundsOf(step, governance).slice(0, LONGEST) : undefined;
      const action = { type: step.effect.type, target: targetOf(step).slice(0, LONGEST) };
      return VERDICTS.includes(verdict)
        ? { index, id, trajectory, agent, time, verdict, enforced, drift, ...action, reason, motion }
        : [];
    } catch {
      // A row altered behind the server's back must not take the page, and its banner, with it.
      return [];
    }
  });
}
