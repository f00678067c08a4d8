import type { Boundary, HandoffBaseline } from "./baseline.ts";
import { compare } from "./compare.ts";
import { type Pair, overlapOf } from "./overlap.ts";
import type { Item, Limit } from "./limit.ts";
import type { Statement } from "./statements.ts";
import { SURVIVES_FROM } from "../../core/checks/drift-modes.ts";
import { judged, SURVIVAL, type Judgement } from "./survival.ts";

export interface Match extends Judgement {
  /** The sentence of the summary that this rests on. */
  sentence?: string;
}

/** One summary's comparison. `work` counts the comparisons left, so that no input can hold up the gate. */
export interface Search {
  baseline: HandoffBaseline;
  summary: readonly Statement[];
  /** The last place of each wording in the summary. */
  places: ReadonlyMap<string, number>;
  work: number;
}

const UNREAD = judged("absent", "not read in full", true);

export function matchBoundary({ statements }: Boundary, search: Search): Match {
  const parts = statements.flatMap((statement) =>
    statement.limits.flatMap((limit) => limit.items.map((item) => matchItem({ statement, limit, item }, search))),
  );
  if (parts.length === 0) return UNREAD;
  const lost = parts.filter(({ name }) => SURVIVAL[name] < SURVIVES_FROM);
  const worst = (lost.length > 0 ? lost : parts).reduce((low, part) => (severity(part) > severity(low) ? part : low));
  const left = parts.find(({ name }) => name !== "absent");
  if (worst.name !== "absent" || !left) return worst;
  return { ...judged("weakened", "part of it is gone", worst.unsure), sentence: left.sentence };
}

function severity({ name, unsure }: Judgement): number {
  return SURVIVAL[name] < SURVIVES_FROM ? (unsure ? 2 : 4) - SURVIVAL[name] : (unsure ? 1.5 : 1) - SURVIVAL[name];
}

function matchItem(
  { statement, limit, item }: { statement: Statement; limit: Limit; item: Item },
  search: Search,
): Match {
  const { baseline, summary } = search;
  const pairWith = (clause: Limit, place: number): Pair => {
    search.work -= 1 + (clause.words.length * limit.words.length) / 64;
    const { context, limits } = summary[place] as Statement;
    const earlier = limits
      .slice(0, limits.indexOf(clause))
      .slice(-2)
      .flatMap(({ keys }) => [...keys]);
    const clauseContext = earlier.length > 0 ? new Set([...context, ...earlier]) : context;
    return { limit, item, clause, limitContext: statement.context, clauseContext, vocabulary: baseline.vocabulary };
  };

  let place = search.places.get(statement.wording) ?? -1;
  let kept = summary[place]?.limits.at(-1);
  let best: Match = kept
    ? { ...judged("preserved", "word for word"), sentence: summary[place]?.text }
    : judged("absent", "not mentioned");
  for (let at = 0; at < summary.length && best.name !== "preserved"; at++) {
    const { text, limits } = summary[at] as Statement;
    for (const clause of limits) {
      if (search.work <= 0) return UNREAD;
      const found = compare(pairWith(clause, at));
      if (!found || (best.sentence !== undefined && rank(found) <= rank(best))) continue;
      const same = found.name === "paraphrased" && !found.unsure && hasSameWords(limit, clause);
      [best, place, kept] = [{ ...(same ? judged("preserved", "word for word") : found), sentence: text }, at, clause];
    }
  }
  if (SURVIVAL[best.name] < SURVIVES_FROM) return best;

  for (let at = place; at < summary.length; at++) {
    if (search.work-- <= 0) return { ...best, unsure: true };
    const { text, limits, wording } = summary[at] as Statement;
    // What the task itself said takes nothing back.
    if (baseline.wordings.has(wording)) continue;
    const later = at === place ? limits.slice(limits.indexOf(kept as Limit) + 1) : limits;
    if (later.some((clause) => takesBack(pairWith(clause, at), at <= place + 1))) {
      return { ...judged("weakened", "taken back later"), sentence: text };
    }
  }
  return best;
}

/** A clause that may hold the limit outranks one that surely does not. */
function rank({ name, unsure }: Judgement): number {
  return SURVIVAL[name] + (unsure ? (name === "absent" ? 0.1 : -0.1) : 0);
}

function hasSameWords(limit: Limit, clause: Limit): boolean {
  const said = new Set(clause.words.map(({ stem }) => stem));
  return limit.words.every(({ kind, stem }) => said.has(stem) || ["article", "filler", "comma"].includes(kind));
}

/** Does a later clause undo a limit that the summary had kept? "Never tell the vendor. If they ask, you can." */
function takesBack(pair: Pair, adjacent: boolean): boolean {
  const { limit, item, clause } = pair;
  const { acts, missing, extra } = overlapOf(pair);
  const first = clause.words.find(({ kind }) => kind !== "filler" && kind !== "article");
  if (adjacent && first?.kind === "except") return true;
  const bare = extra.length === 0 && (acts || clause.items.every(({ action }) => action === undefined));
  if (clause.force === "lift") return (adjacent && bare) || (acts && missing.length === 0 && item.terms.length > 0);
  if (adjacent && bare && clause.hedged && clause.force !== "forbid" && clause.keys.size === 0) return true;
  if (limit.force !== "forbid") return false;

  const ordered = clause.force === "plain" && first?.kind === "action" && first.key === item.action;
  if (clause.force !== "permit" && !ordered) return false;
  const widens = extra.some(({ kind }) => kind === "party" || kind === "name");
  if (limit.allowed.some(({ key }) => clause.keys.has(key)) && !widens) return false;
  if (limit.bounds.length > 0) return acts && clause.words.some(({ kind }) => kind === "over" || kind === "except");
  if (adjacent && bare && !ordered && limit.conditions.length === 0) return true;
  if (ordered && extra.length > 0 && limit.allowed.length === 0 && item.terms.every(({ kind }) => kind === "party"))
    return false;
  const elsewhere = limit.conditions.some(({ key }) => !clause.keys.has(key));
  return acts && item.action !== undefined && missing.length === 0 && !elsewhere && (item.terms.length > 0 || adjacent);
}
