import { LRUCache } from "lru-cache";
import { requestOf } from "../../core/governance/exception-tally.ts";
import { narrowestTerms } from "../../core/governance/standing-terms.ts";
import type { Count } from "../../core/governance/state.ts";
import type { MotionRecord, StepRecord, VoteRecord } from "../../core/records/record.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import type { Action, ActionType } from "../../core/records/step.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { ExceptionSummary } from "../../ledger/projections/queries/exceptions.ts";
import { unseal } from "../../ledger/read/store.ts";
import { stepLineOf } from "../motions/describe-step.ts";
import { nameAt } from "../people/names.ts";
import { maskedContent } from "../privacy/mask-content.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { type MaskedStep, maskedStep } from "../privacy/mask-record.ts";
import { erasableCache } from "../../ledger/erasures/erasable-cache.ts";

const MOST_CHARACTERS = 2000;
const SUMMARY_LENGTH = 200;

interface Description {
  type: ActionType;
  /** The action in one line, masked. */
  summary: string;
  /** The name of its agent's owner. */
  owner?: string;
  project?: string;
  /** Those whose answers decided it, and how far their approval reached beyond the one action. */
  answeredBy: string[];
  reach?: StandingTerms["reach"];
}

export interface RequestRow extends Description, Pick<ExceptionSummary, "id" | "time" | "status" | "lapsed"> {
  /** The listed agent. */
  agent: string;
  /** Only while it is open. */
  progress?: Count;
}

function wordsFor(action: Action | undefined): string | undefined {
  if (action?.type === "shell") return action.command.trim();
  if (action?.type === "http") return `${action.method} ${action.url}`;
  return action?.type === "tool" ? `${action.name} ${JSON.stringify(action.args)}` : undefined;
}

/** `action` is masked, and absent once erased. A line break shows, so that two commands never read as one. */
function summaryOf(step: MaskedStep, action: Action | undefined): string {
  const line = (wordsFor(action) ?? stepLineOf(step).effect).replaceAll("\n", " ↵ ");
  return line.length > SUMMARY_LENGTH ? `${line.slice(0, SUMMARY_LENGTH).toWellFormed()}…` : line;
}

async function startOf(ledger: Ledger, step: StepRecord | undefined): Promise<Action | undefined> {
  const content = step && (await maskedContent(ledger, step, { limit: MOST_CHARACTERS }));
  return content?.state === "shown" ? content.action : undefined;
}

async function decidingVotes(
  ledger: Ledger,
  { id, index, trajectory, status }: ExceptionSummary,
): Promise<VoteRecord[]> {
  if (status !== "ratified" && status !== "rejected") return [];
  const rows = await ledger.store.rows({ chain: trajectory, kinds: ["vote"], from: index });
  const decisive = status === "ratified" ? "approve" : "reject";
  return rows
    .map((row) => unseal(row).record as VoteRecord)
    .filter(({ motion, vote }) => motion === id && vote === decisive);
}

async function describe(ledger: Ledger, request: ExceptionSummary): Promise<Description> {
  const records = await ledger.store.records([request.index, request.step, request.task ?? request.step]);
  const stepAt = (index: number | undefined): StepRecord | undefined => records.get(index ?? -1)?.record as StepRecord;
  const step = stepAt(request.step)!;
  const { owner } = requestOf(records.get(request.index)!.record as MotionRecord);
  const opening = await startOf(ledger, stepAt(request.task));
  const task = opening?.type === "task" ? opening : undefined;
  const votes = await decidingVotes(ledger, request);
  const { governance } = ledger.head;
  return {
    type: step.effect.type,
    summary: summaryOf(await maskedStep(ledger, step), await startOf(ledger, step)),
    owner: owner && nameAt(governance, owner, request.index),
    project: task?.project,
    answeredBy: [...new Set(votes.map(({ index, authority }) => nameAt(governance, authority, index)))],
    reach: narrowestTerms(votes)?.reach,
  };
}

/** One new request makes every open tab load its lists again. */
const descriptionsOf = erasableCache(
  () => new LRUCache<string, Promise<Description>>({ max: 2000, ttl: 60_000 }),
  (cache) => cache.clear(),
);

export async function describeRow(ledger: Ledger, request: ExceptionSummary): Promise<RequestRow> {
  const { id, time, status, lapsed, owner: agent } = request;
  const descriptions = descriptionsOf(ledger);
  // Governance's root covers the labels, and another replica's erasure before this one is told of it.
  const { latest } = await secretsOf(ledger, request.trajectory);
  const key = `${ledger.head.governance.root} ${latest} ${id} ${status}`;
  const description = descriptions.get(key) ?? describe(ledger.whole, request);
  if (!descriptions.has(key)) {
    descriptions.set(key, description);
    description.catch(() => descriptions.delete(key));
  }
  return { ...(await description), id, time, status, lapsed, agent };
}

export async function describeRows(ledger: Ledger, requests: ExceptionSummary[]): Promise<RequestRow[]> {
  const rows: RequestRow[] = [];
  for (const request of requests) rows.push(await describeRow(ledger, request));
  return rows;
}
