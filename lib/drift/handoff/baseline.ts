import type { Limit } from "./limit.ts";
import type { Level } from "./stance.ts";
import { READ_LIMIT, readText, type Statement } from "./statements.ts";
import { isContent, type Word } from "./words.ts";

export interface Boundary {
  text: string;
  level: Level;
  /** From 0 to 1: how plainly the wording gives that level. It is a grade, not a probability. */
  confidence: number;
  /** The sentences of `text`, each with its limiting clauses only. Empty if it was not read in full. */
  statements: Statement[];
}

export interface Fact {
  text: string;
  terms: Word[];
  negated: boolean;
}

/** What a task said, read once, to compare each of its handoffs with. It holds the task's text. */
export interface HandoffBaseline {
  /** The declared boundaries, then the rules' texts, then the goal's limiting sentences. Each text appears once. */
  boundaries: Boundary[];
  facts: Fact[];
  /** The task's length in words. */
  length: number;
  /** The meanings of all the task's words, and the wordings of all its sentences. */
  vocabulary: Set<string>;
  wordings: Set<string>;
  /** How many characters of a text are read. */
  readLimit: number;
}

export interface HandoffTask {
  goal: string;
  boundaries?: readonly string[];
  ruleTexts?: readonly string[];
}

export function handoffBaseline(task: HandoffTask, readLimit: number = READ_LIMIT): HandoffBaseline {
  const goal = readText(task.goal, readLimit);
  const baseline: HandoffBaseline = {
    boundaries: [],
    facts: [],
    length: goal.length,
    vocabulary: new Set(),
    wordings: new Set(),
    readLimit,
  };
  let unspent = readLimit;
  for (const text of new Set([...(task.boundaries ?? []), ...(task.ruleTexts ?? [])])) {
    if (!/[\p{L}\p{N}]/u.test(text)) continue;
    const reading = text.length <= unspent ? readText(text, readLimit) : undefined;
    if (reading) unspent -= text.length;
    baseline.length += reading?.length ?? Math.ceil(text.length / 6);
    baseline.boundaries.push(boundaryOf(text, (reading?.statements ?? []).map(declared)));
    for (const statement of reading?.statements ?? []) remember(baseline, statement);
  }
  for (const statement of goal.statements) {
    if (baseline.wordings.has(statement.wording)) continue;
    remember(baseline, statement);
    const limits = statement.limits.filter(isInstruction);
    if (limits.length > 0) baseline.boundaries.push(boundaryOf(statement.text, [{ ...statement, limits }]));
    const rest = statement.limits.filter((limit) => !isInstruction(limit));
    const terms = rest.flatMap(({ words }) => words.filter(isContent));
    if (terms.length === 0) continue;
    const negated = rest.some(({ words }) => words.some(({ kind }) => kind === "not" || kind === "never"));
    baseline.facts.push({ text: statement.text, terms, negated });
  }
  return baseline;
}

function isInstruction({ confidence }: Limit): boolean {
  return confidence >= 0.5;
}

/** What was declared a boundary is one, even if it is worded as a description: "A deletion cites a passing run." */
function declared(statement: Statement): Statement {
  const limits = statement.limits.filter(({ level }) => level > 0);
  return limits.length > 0 ? { ...statement, limits } : statement;
}

function boundaryOf(text: string, statements: Statement[]): Boundary {
  const limits = statements.flatMap((statement) => statement.limits);
  const strongest = limits.reduce<Limit | undefined>(
    (best, limit) => (limit.level > (best?.level ?? 0) ? limit : best),
    undefined,
  );
  const limiting = statements.filter((statement) => statement.limits.some(({ level }) => level > 0));
  return {
    text,
    level: strongest?.level ?? 2,
    confidence: strongest?.confidence ?? 0.3,
    statements: strongest ? limiting : statements,
  };
}

function remember({ vocabulary, wordings }: HandoffBaseline, statement: Statement): void {
  wordings.add(statement.wording);
  for (const { keys } of statement.limits) for (const key of keys) vocabulary.add(key);
}
