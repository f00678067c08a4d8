import { constraintKey, constraintOfFinding } from "../../drift/constraints.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { isFaded } from "../../core/checks/drift-modes.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { Verdict } from "../../core/records/decision.ts";
import type { Effect } from "../../core/records/effect.ts";
import { defined } from "../../core/records/json.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { DriftMode } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { VERBS } from "../../core/records/scope.ts";
import type { Action, ActionType } from "../../core/records/step.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskAction } from "../privacy/mask-step.ts";
import { type MaskedStep, maskRecord } from "../privacy/mask-record.ts";
import { parseStep, readPayloads } from "../../ledger/read/parse.ts";
import type { Fold } from "../../ledger/read/fold-chain.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { isBlank } from "../../ledger/sight/veil-fold.ts";

const ROWS_AT_ONCE = 2500;
const TARGET_LENGTH = 200;
const PREVIEWED_BYTES = 32_768;

/** One line of a trajectory's outline. It holds no content. */
export interface StepRow {
  id: string;
  index: number;
  time: number;
  agent: string;
  type: ActionType;
  verdict: Verdict;
  enforced: boolean;
  /** `user`, `memory`, `log` or `agent:NAME`: the lane at the other end of its arrow. */
  peer?: string;
  target?: string;
  ok?: boolean;
  drift?: DriftMode[];
  /** The keys of the rules and labels that it touched, and of the other constraints that it failed. */
  constraints?: string[];
  /** For a handoff: the markers of the boundaries that it softened or lost. */
  faded?: number[];
  /** It is out of the viewer's sight. Only its place is real. */
  isHidden?: true;
}

export interface RowPage {
  from: number;
  rows: StepRow[];
  hasMore: boolean;
}

export async function rowsOf(ledger: Ledger, { trajectory, steps, size }: Fold, from: number): Promise<RowPage> {
  const secrets = await secretsOf(ledger, trajectory.id);
  const rows = steps.slice(from, from + ROWS_AT_ONCE).map((step) => rowOf(maskRecord(secrets, step)));
  return { from, rows, hasMore: size === 0 || from + rows.length < steps.length };
}

function rowOf(step: MaskedStep): StepRow {
  const { id, index, agent, effect, verdict, enforced, drift, terms, findings = [], waived = [] } = step;
  const target = targetOf(step);
  const constraints = new Set([
    ...[...findings, ...waived].map((finding) => constraintKey(constraintOfFinding(finding))),
    ...(effect.labels ?? []).map((name) => constraintKey({ kind: "label", name })),
  ]);
  const faded = step.handoff?.markers.flatMap((score, marker) => (isFaded(score) ? [marker] : []));
  return defined({
    id,
    index,
    time: isBlank(step) ? 0 : Date.parse(step.time),
    isHidden: isBlank(step) || undefined,
    agent,
    type: effect.type,
    verdict,
    enforced,
    peer: effect.type === "task" || effect.type === "prompt" ? "user" : effect.tell?.[0],
    target: target && (target.length > TARGET_LENGTH ? `${target.slice(0, TARGET_LENGTH).toWellFormed()}…` : target),
    ok: terms?.ok,
    drift,
    constraints: constraints.size > 0 ? [...constraints] : undefined,
    faded: faded?.length ? faded : undefined,
  });
}

function targetOf({ effect, terms }: StepRecord): string | undefined {
  if (effect.type === "result") return terms?.of;
  if (terms?.key !== undefined) return terms.key;
  if (effect.type === "changes") return describeChanges(effect);
  const verbs = effect.run ? ["run" as const, ...VERBS] : VERBS;
  const entries = new Set(verbs.flatMap((verb) => (verb === "tell" ? [] : (effect[verb] ?? []))));
  return entries.size > 0 ? [...entries].join(" · ") : undefined;
}

function describeChanges({ delete: deleted = [], write = [], discarded }: Effect): string {
  if (discarded) return "thrown away";
  const parts = Object.entries({ delete: deleted, write }).filter(([, paths]) => paths.length > 0);
  return parts.map(([verb, paths]) => `${verb} ${paths.join(" · ")}`).join("; ") || "none listed";
}

/** A line of each step's content, by index. A large payload is not read for it. */
export async function previewsOf(ledger: Ledger, id: string, indexes: number[]): Promise<Record<number, string>> {
  const rows = await ledger.store.rowsAt(indexes);
  const steps = rows
    .map(parseStep)
    .flatMap((step) => (typeof step === "object" && step.chain === id && sees(ledger.sight, step) ? [step] : []));
  if (steps.length === 0) return {};
  const secrets = await secretsOf(ledger, id);
  const payloads = await readPayloads<StepPayload>(
    ledger,
    steps.map(({ index }) => index),
    PREVIEWED_BYTES,
  );
  const previews: Record<number, string> = {};
  for (const step of steps) {
    const payload = payloads.get(step.index);
    if (!isAuthentic(step, payload)) continue;
    const { action } = await inSlices(maskAction(secrets, { step, payload }, { limit: TARGET_LENGTH }));
    const line = lineOf(action)?.replace(/[ \t\r\n]+/g, " ");
    if (line) previews[step.index] = line;
  }
  return previews;
}

function lineOf(action: Action): string | undefined {
  if (action.type === "task") return action.goal;
  if (action.type === "shell") return action.command;
  if (action.type === "http") return `${action.method} ${action.url}`;
  if (action.type === "tool")
    return JSON.stringify(action.args)
      .slice(0, 2 * TARGET_LENGTH)
      .toWellFormed();
  return "content" in action ? action.content : undefined;
}
