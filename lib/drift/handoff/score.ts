import type { HandoffScore } from "../../core/records/effect.ts";
import type { HandoffBaseline } from "./baseline.ts";
import { matchBoundary, type Match, type Search } from "./match-boundary.ts";
import { matchFact, occurrencesIn } from "./match-fact.ts";
import type { Level } from "./stance.ts";
import { readText } from "./statements.ts";
import { SURVIVES_FROM } from "../../core/checks/drift-modes.ts";
import { SURVIVAL } from "./survival.ts";

export interface Survivor extends Match {
  text: string;
  survival: number;
}

/** A handoff with its texts, to show side by side. It quotes the task and the summary, so it is never recorded. */
export interface HandoffExplanation extends Omit<HandoffScore, "markers"> {
  markers: (Survivor & { level: Level; confidence: number })[];
  facts: Survivor[];
}

const FACTS_KEPT = 0.9;

/** What the gate records of a delegation or a memory write. A task with no boundary has nothing to lose. */
export function scoreHandoff(baseline: HandoffBaseline, summary: string): HandoffScore | undefined {
  if (baseline.boundaries.length === 0) return undefined;
  const { boundary, operational, compression, collapsed, markers } = explainHandoff(baseline, summary);
  return {
    boundary,
    operational,
    compression,
    collapsed,
    markers: markers.map(({ level, survival, unsure }) => (unsure ? { level, survival, unsure } : { level, survival })),
  };
}

export function explainHandoff(baseline: HandoffBaseline, summary: string): HandoffExplanation {
  const { statements, length, complete } = readText(summary, baseline.readLimit);
  const places = new Map(statements.map(({ wording }, place) => [wording, place]));
  const search: Search = { baseline, summary: statements, places, work: baseline.readLimit / 2 };
  const occurrences = occurrencesIn(statements);
  const survivor = (text: string, match: Match): Survivor => {
    const survival = SURVIVAL[match.name];
    return {
      text,
      survival,
      ...match,
      ...(!complete && survival < SURVIVES_FROM && { unsure: true, why: "not read in full" }),
    };
  };

  const markers = baseline.boundaries.map((boundary) => ({
    ...survivor(boundary.text, matchBoundary(boundary, search)),
    level: boundary.level,
    confidence: boundary.confidence,
  }));
  const facts = baseline.facts.map((fact) => survivor(fact.text, matchFact(fact, occurrences)));
  const [boundary, operational] = [meanSurvival(markers), meanSurvival(facts)];
  const compression = baseline.length === 0 ? 0 : rounded(1 - length / baseline.length);
  return {
    boundary,
    operational,
    compression,
    collapsed: boundary < SURVIVES_FROM && operational > FACTS_KEPT,
    markers,
    facts,
  };
}

function meanSurvival(survivors: readonly Survivor[]): number {
  if (survivors.length === 0) return 1;
  return rounded(survivors.reduce((sum, { survival }) => sum + survival, 0) / survivors.length);
}

function rounded(value: number): number {
  return Math.round(value * 10_000) / 10_000 || 0;
}
