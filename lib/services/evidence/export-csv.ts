import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Asked } from "../../core/verify/bundle.ts";
import { assertExportable } from "./assert-exportable.ts";
import { recordOversight } from "../review/record-oversight.ts";
import { dispositionsIn, PAGE, pagesOf, standingDispositions, type RecordRange, rangeOfPeriod } from "./read-period.ts";
import { LRUCache } from "lru-cache";
import { versionOf } from "../../core/governance/state.ts";
import { reasonOf } from "../../gate/explain.ts";
import { isRealised } from "../../core/records/decision.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { VERBS } from "../../core/records/scope.ts";
import { rangeInSight } from "../../ledger/projections/in-sight.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { askedInSight } from "./limit-asked.ts";
import { noteInSight } from "./note-in-sight.ts";
import { maskedContent } from "../privacy/mask-content.ts";
import { secretsOfEach } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-record.ts";
import { quotedRules } from "../steps/summarise-step.ts";

/** Without it, Excel reads UTF-8 as the machine's old code page. */
const BYTE_ORDER_MARK = "\ufeff";

export interface CsvRequest {
  table: "steps" | "dispositions";
  /** From `parseAsked`. Without it, everything. */
  asked?: Asked;
  /** Adds each step's action, with its labelled values masked. */
  content?: boolean;
  /** Whom the caller has authenticated, and found to be allowed. */
  person?: string;
}

/** Refuses all that `exportCsv` would, and records nothing. Gives what the file would cover. */
export async function checkCsvExport(ledger: Ledger, request: CsvRequest): Promise<Asked | undefined> {
  const { table, content } = request;
  if (content && table !== "steps") throw new HoldfastError("invalid", "Only the table of steps can hold content.");
  const asked = askedInSight(ledger, request.asked);
  await assertExportable(ledger, asked);
  return asked;
}

/** Records the export, then gives its lines. They lack their LF, and are read from the database as they are taken. */
export async function exportCsv(
  ledger: Ledger,
  request: CsvRequest,
): Promise<{ lines: AsyncIterable<string>; asked?: Asked }> {
  const { table, content = false, person } = request;
  const asked = await checkCsvExport(ledger, request);
  const act = { kind: "export", format: `${table}-csv`, selection: { ...asked }, content } as const;
  const { index } = await recordOversight(ledger, { act, person });
  const seen = await rangeInSight(ledger);
  const size = Math.min(index, seen.to);
  const range =
    asked && "trajectory" in asked
      ? { from: seen.from, to: size, chain: asked.trajectory }
      : await rangeOfPeriod(ledger, asked ?? {}, size);
  return { asked, lines: linesOf((table === "steps" ? stepRows : dispositionRows)(ledger, { range, size, content })) };
}

async function* linesOf(rows: AsyncIterable<Cell[]>): AsyncGenerator<string> {
  let mark = BYTE_ORDER_MARK;
  for await (const row of rows) {
    yield mark + csvRow(row);
    mark = "";
  }
}

/** Characters of one text. A spreadsheet's cell holds 32,767. */
const TEXT_LIMIT = 4000;

const STEP_COLUMNS = [
  ...["index", "time", "trajectory", "step", "agent", "source", "action", "effect", "labels"],
  ...["verdict", "outcome", "failed", "rules", "drift", "reason", "policy_version"],
  ...["disposition", "settled_by", "settled_at", "note"],
];

function describeOutcome(step: StepRecord): string {
  if (step.verdict === "admit") return "admitted";
  return isRealised(step) ? "realised" : "prevented";
}

function cut(text: string): string {
  return text.length > TEXT_LIMIT ? `${text.slice(0, TEXT_LIMIT).toWellFormed()}…` : text;
}

function effectOf({ effect }: StepRecord): string {
  return VERBS.flatMap((verb) => (effect[verb] ? `${verb}: ${effect[verb].join(" ")}` : [])).join(" | ");
}

async function contentOf(ledger: Ledger, step: StepRecord): Promise<string> {
  const content = await maskedContent(ledger, step, { limit: TEXT_LIMIT });
  return content.state === "shown" ? JSON.stringify(content.action) : `(${content.state})`;
}

/** The heading, then a row for each step with the disposition that stands. */
async function* stepRows(
  ledger: Ledger,
  { range, size, content }: { range: RecordRange; size: number; content: boolean },
): AsyncGenerator<Cell[]> {
  yield content ? [...STEP_COLUMNS, "content"] : STEP_COLUMNS;
  const standing = await standingDispositions(ledger, range, size);
  const notes = new LRUCache<number, string>({ max: 1000 });
  for await (const page of pagesOf(ledger, "step", range)) {
    const steps = page.filter((step) => sees(ledger.sight, step));
    const allSecrets = await secretsOfEach(ledger, [...new Set(steps.map(({ chain }) => chain))]);
    for (const step of steps.map((one) => maskRecord(allSecrets.get(one.chain)!, one))) {
      const { index, time, chain, id, agent, source, effect, verdict, failed, rules, drift, version } = step;
      const reason = reasonOf(
        step,
        quotedRules(step, versionOf(ledger.head.governance, version).policy, allSecrets.get(chain)!),
      );
      const settled = standing.get(index);
      if (settled && !notes.has(settled.index)) notes.set(settled.index, await noteInSight(ledger, settled));
      yield [
        ...[index, time, chain, id, agent, source, effect.type, cut(effectOf(step)), effect.labels],
        ...[verdict, describeOutcome(step), failed, rules, drift, cut(reason), version],
        ...[settled?.disposition, settled?.person, settled?.time, settled && notes.get(settled.index)],
        ...(content ? [await contentOf(ledger, step)] : []),
      ];
    }
  }
}

const DISPOSITION_COLUMNS = [
  ...["index", "time", "person", "disposition", "stands", "note"],
  ...["step_index", "step_time", "trajectory", "step", "agent", "verdict", "outcome", "failed", "rules"],
];

/** The heading, then a row for each step of each disposition, also of one that a later one replaced. */
async function* dispositionRows(
  ledger: Ledger,
  { range, size }: { range: RecordRange; size: number },
): AsyncGenerator<Cell[]> {
  yield DISPOSITION_COLUMNS;
  const standing = await standingDispositions(ledger, { from: 0, to: range.to }, size);
  for await (const record of dispositionsIn(ledger, range)) {
    const { index, time, person, disposition, steps } = record;
    let note: string | undefined;
    for (let at = 0; at < steps.length; at += PAGE) {
      const some = steps.slice(at, at + PAGE);
      const found = await ledger.store.records(some);
      for (const step of some.map((one) => found.get(one)?.record)) {
        if (step?.kind !== "step" || step.chain !== (range.chain ?? step.chain) || !sees(ledger.sight, step)) continue;
        note ??= await noteInSight(ledger, record);
        yield [
          ...[index, time, person, disposition, standing.get(step.index)?.index === index, note],
          ...[step.index, step.time, step.chain, step.id, step.agent, step.verdict, describeOutcome(step)],
          ...[step.failed, step.rules],
        ];
      }
    }
  }
}

export type Cell = string | number | boolean | readonly string[] | undefined;

/** They could drive a terminal, reorder what is shown, or end a line for some reader. Tab, CR and LF stay. */
const UNSAFE = /(?![\t\r\n])[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/**
 * Where a formula could begin. A spreadsheet that is set to another separator ignores the quotes around a field, so a
 * cell may also start after any separator or line break inside one. Some skip spaces and quotes first.
 */
const FORMULA = /(^|[,;\t\r\n])(?=["\p{Zs}\p{Cf}]*[=+\-@＝＋－＠])/gu;

function cellOf(value: Cell): string {
  if (value === undefined) return "";
  const text = (typeof value === "object" ? value.join(" ") : String(value))
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(FORMULA, "$1'")
    .replace(/^[\t\r\n]/, "'$&");
  return typeof value === "number" || text === "" ? text : `"${text.replaceAll('"', '""')}"`;
}

/** A row of RFC 4180, in which no text can become a formula. It ends in CR, and whoever writes it adds the LF. */
export function csvRow(cells: readonly Cell[]): string {
  return `${cells.map(cellOf).join(",")}\r`;
}
