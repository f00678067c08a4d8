import { isRealised } from "@/lib/core/records/decision.ts";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";

export const FILTER_NAMES = ["q", "agent", "verdict", "drift", "constraint"] as const;
export type Filters = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

export function filtersIn(query: Pick<URLSearchParams, "get">): Filters {
  return Object.fromEntries(FILTER_NAMES.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : [])));
}

function hasVerdict(row: StepRow, verdict: string): boolean {
  if (verdict === "realised") return isRealised(row);
  return verdict === "prevented" ? row.enforced && row.verdict !== "admit" : row.verdict === verdict;
}

/** The positions of the steps that pass. `marker` is the handoff marker of the chosen constraint, if it has one. */
export function matchingPositions(rows: readonly StepRow[], filters: Filters, marker?: number): number[] {
  const { agent, verdict, drift, constraint } = filters;
  const words = filters.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const passes = (row: StepRow): boolean => {
    if (row.isHidden) return Object.keys(filters).length === 0;
    if (agent && row.agent !== agent && row.peer !== `agent:${agent}`) return false;
    if (verdict && !hasVerdict(row, verdict)) return false;
    if (drift && !row.drift?.some((mode) => mode === drift)) return false;
    if (constraint && !row.constraints?.includes(constraint) && !row.faded?.includes(marker ?? -1)) return false;
    if (words.length === 0) return true;
    const text = [row.id, row.type, row.agent, row.peer, row.target].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return rows.flatMap((row, position) => (passes(row) ? [position] : []));
}

/** The first violation that happened, else the first step with any problem, else the first step. */
export function defaultSelection(rows: readonly StepRow[]): StepRow | undefined {
  const seen = rows.filter(({ isHidden }) => !isHidden);
  return seen.find(isRealised) ?? seen.find(({ drift, verdict }) => drift || verdict !== "admit") ?? seen[0];
}

/** The entry of `shown` that a key press leads to, also when a filter hides the selection. */
export function neighbour(shown: readonly number[], selected: number, by: 1 | -1): number | undefined {
  return by > 0 ? shown.find((position) => position > selected) : shown.findLast((position) => position < selected);
}
