import type { Fact } from "./baseline.ts";
import type { Match } from "./match-boundary.ts";
import type { Statement } from "./statements.ts";
import { judged, type Judgement } from "./survival.ts";
import type { Word } from "./words.ts";

/** The first few sentences of a summary in which each meaning occurs. */
export type Occurrences = Map<string, Statement[]>;

export function occurrencesIn(summary: readonly Statement[]): Occurrences {
  const occurrences: Occurrences = new Map();
  for (const statement of summary) {
    for (const key of new Set(statement.limits.flatMap(({ keys }) => [...keys]))) {
      const found = occurrences.get(key) ?? [];
      if (found.length < 8) occurrences.set(key, [...found, statement]);
    }
  }
  return occurrences;
}

/** A fact survives by its words, wherever in the summary they are. Names and numbers count double. */
export function matchFact({ terms, negated }: Fact, occurrences: Occurrences): Match {
  const votes = new Map<Statement, number>();
  for (const term of terms) {
    for (const statement of occurrences.get(term.key) ?? [])
      votes.set(statement, (votes.get(statement) ?? 0) + weightOf([term]));
  }
  const [closest] = [...votes].sort(([, one], [, other]) => other - one)[0] ?? [];
  const share = weightOf(terms.filter(({ key }) => occurrences.has(key))) / weightOf(terms);
  if (!closest || share < 0.2) return judged("absent", "not mentioned");
  const lostNumber = terms.some(({ kind, key }) => kind === "number" && !occurrences.has(key));
  const about = closest.limits.slice(0, 20).filter(({ keys }) => terms.some(({ key }) => keys.has(key)));
  const flipped = about.every(({ words }) => words.some(({ kind }) => kind === "not" || kind === "never") !== negated);
  return { ...gradeOf(share, lostNumber, flipped), sentence: closest.text };
}

function gradeOf(share: number, lostNumber: boolean, flipped: boolean): Judgement {
  if (lostNumber) return judged("weakened", "a number changed or is gone");
  if (share < 0.45) return judged("weakened", "most of it is gone");
  if (flipped) return judged("weakened", "a negation differs", true);
  return share >= 0.7
    ? judged("preserved", "its words are there")
    : judged("paraphrased", "most of its words are there");
}

function weightOf(terms: readonly Word[]): number {
  return terms.reduce((sum, { kind }) => sum + (kind === "name" || kind === "number" ? 2 : 1), 0);
}
