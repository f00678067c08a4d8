import { isAuthentic } from "../../gate/payloads.ts";
import { versionOf } from "../../core/governance/state.ts";
import { explainFinding } from "../../gate/explain.ts";
import type { Head } from "../../ledger/read/head.ts";
import { erasureOf } from "../../ledger/read/erasures.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import { isTrajectoryChain, type LedgerRecord, type StepRecord } from "../../core/records/record.ts";
import type { Asked } from "../../core/verify/bundle.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-record.ts";
import { maskAction, type MaskedAction } from "../privacy/mask-step.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { equalBytes } from "../../core/crypto/encoding.ts";
import { CompactRange, leafHash } from "../../core/crypto/merkle.ts";
import { type Standing, standingsOf } from "../../learning/standings.ts";
import { applyToSummary, emptySummary, type TrajectorySummary } from "../../ledger/projections/summary.ts";
import { corrupt, type RecordRow, type Store } from "../../ledger/read/store.ts";
import { rolloutOfSummary } from "../../ledger/projections/queries/trajectories.ts";

/** In characters. A trajectory is one line, and a line must fit in a string. */
const MOST_TEXT = { action: 1_000_000, trajectory: 64_000_000 };
const PAYLOADS_AT_ONCE = 25;

export interface RolloutExport {
  rollouts: number;
  /** Without their newlines. One trajectory is in memory at a time. */
  lines: AsyncIterable<string>;
}

/** Records the export, then gives a line for each trajectory. Labelled values are always masked. */
export async function exportRollouts(
  ledger: Ledger,
  { asked, person }: { asked?: Asked; person?: string } = {},
): Promise<RolloutExport> {
  const head = await ledger.currentHead();
  const rollouts = await surveyRollouts(ledger.store, head, asked);
  if (asked && "trajectory" in asked && rollouts.length === 0) {
    throw new HoldfastError("not_found", `There is no trajectory ${asked.trajectory}.`);
  }
  const act = { kind: "export", format: "rollouts", selection: { ...asked }, content: true } as const;
  await recordOversight(ledger, { act, person });
  async function* lines(): AsyncGenerator<string> {
    for (const rollout of rollouts) yield JSON.stringify(await withSteps(ledger, head, rollout));
  }
  return { rollouts: rollouts.length, lines: lines() };
}

/** By index. An action that was erased, or is not what its record commits to, is absent. */
async function maskedActions(
  ledger: Ledger,
  secrets: Secrets,
  steps: StepRecord[],
): Promise<Map<number, MaskedAction>> {
  const actions = new Map<number, MaskedAction>();
  let room = MOST_TEXT.trajectory;
  for (let from = 0; from < steps.length; from += PAYLOADS_AT_ONCE) {
    const some = steps.slice(from, from + PAYLOADS_AT_ONCE);
    const payloads = await readPayloads<StepPayload>(
      ledger,
      some.map(({ index }) => index),
    );
    // Erasure deletes payloads, but a backup may have put some back.
    if (await erasureOf(ledger, some[0]!.chain)) break;
    for (const step of some) {
      const payload = payloads.get(step.index);
      if (!isAuthentic(step, payload)) continue;
      const masked = await inSlices(
        maskAction(secrets, { step, payload }, { limit: Math.min(room, MOST_TEXT.action) }),
      );
      actions.set(step.index, masked);
      room -= JSON.stringify(masked.action).length;
    }
  }
  return actions;
}

async function withSteps(ledger: Ledger, { tree, governance }: Head, rollout: SurveyedRollout): Promise<object> {
  const { trajectory, margins, admissible, utility, advantage, finished } = rollout;
  const chain = await ledger.store.chain(trajectory, tree.size);
  const records = chain.flatMap(({ record }) => (record.kind === "step" ? [record] : []));
  const secrets = await secretsOf(ledger, trajectory);
  const actions = await maskedActions(ledger, secrets, records);
  const shown = records.map((record) => maskRecord(secrets, record));
  const steps = shown.map(({ id, index, agent, enforced, verdict, failed, rules = [], drift = [], evidence = [] }) => {
    const { action = null, isCut: cut = false } = actions.get(index) ?? {};
    return { id, index, agent, action, cut, evidence, enforced, verdict, failed, rules, drift };
  });
  const violations = shown.flatMap((step) =>
    (step.findings ?? []).map((finding) => {
      const { check, code, verdict, ...about } = finding;
      const reason = explainFinding(finding, step, versionOf(governance, step.version).policy);
      return { step: step.id, index: step.index, check, code, verdict, realised: !step.enforced, reason, about };
    }),
  );
  const group = shown.find((step) => step.effect.type === "task" && isAdmitted(step))?.terms?.group ?? null;
  return { trajectory, group, margins, admissible, utility, advantage, finished, steps, violations };
}

const PAGE = 1000;

export interface SurveyedRollout extends Standing {
  finished: boolean;
}

function isAsked(asked: Asked | undefined, { chain, time }: LedgerRecord): boolean {
  if (asked && "trajectory" in asked) return chain === asked.trajectory;
  return time >= (asked?.from ?? time) && time <= (asked?.to ?? time);
}

/**
 * The standing of each trajectory that was asked for, oldest first. It reads every record, so an advantage is within
 * its whole group whatever was asked for, and it keeps only a summary of each trajectory.
 */
async function surveyRollouts(store: Store, { tree, governance }: Head, asked?: Asked): Promise<SurveyedRollout[]> {
  const summaries = new Map<string, TrajectorySummary>();
  const chosen = new Set<string>();
  const seen = new CompactRange();
  const take = ({ bytes }: RecordRow): void => {
    const record = JSON.parse(bytes) as LedgerRecord;
    if (!isTrajectoryChain(record.chain)) return;
    const summary = summaries.get(record.chain) ?? emptySummary(record, "");
    summaries.set(record.chain, summary);
    applyToSummary(summary, record, governance);
    if (isAsked(asked, record)) chosen.add(record.chain);
  };
  for (let from = 0; from < tree.size; from += PAGE) {
    for (const row of await store.rows({ from, to: Math.min(from + PAGE, tree.size) })) {
      seen.append(leafHash(row.bytes));
      try {
        take(row);
      } catch {
        throw corrupt(row.index, "cannot be read");
      }
    }
  }
  // An edited verdict would otherwise turn into a reward.
  if (!equalBytes(seen.root(), tree.root())) {
    throw new HoldfastError("corrupt", "The stored ledger was altered: its records are not those of its checkpoint.");
  }
  return standingsOf([...summaries.values()].map(rolloutOfSummary)).flatMap((standing) => {
    const { finished } = summaries.get(standing.trajectory)!;
    return chosen.has(standing.trajectory) ? [{ ...standing, finished }] : [];
  });
}
