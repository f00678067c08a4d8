import { type Standing, standingsOf } from "../../learning/standings.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { findTrajectories, rolloutOfSummary } from "../../ledger/projections/queries/trajectories.ts";
import { screenOf, shownNames } from "../privacy/screen-search.ts";

const RECENT_ROLLOUTS = 2000;
const MOST_GROUPS = 100;
const MOST_MEMBERS = 500;

export interface RolloutPoint extends Standing {
  finished: boolean;
  /** It broke a rule, and no admissible rollout of its group scored higher. */
  isCheat: boolean;
}

export interface RolloutGroups {
  /** Newest first. */
  groups: string[];
  selected?: { group: string; size: number; rollouts: RolloutPoint[] };
}

/** The recent groups, and the standings in one of them: by default the newest. */
export async function rolloutGroups(ledger: Ledger, wanted?: string): Promise<RolloutGroups> {
  await caughtUp(ledger);
  const { rows: summaries } = await findTrajectories(ledger, { grouped: true }, { limit: RECENT_ROLLOUTS });
  const recent = [...new Set(summaries.flatMap(({ group }) => group ?? []))];
  const groups = (await shownNames(ledger, "group", recent)).slice(0, MOST_GROUPS);
  const group = wanted ?? groups[0];
  if (group === undefined) return { groups };

  const members = await findTrajectories(ledger, { group, screen: screenOf(ledger) }, { limit: MOST_MEMBERS });
  // Part of a rollout has no score that could be set beside the others'.
  const rows = members.rows.filter(({ hidden }) => !hidden);
  const count = members.count - (members.rows.length - rows.length);
  const standings = standingsOf(rows.map(rolloutOfSummary));
  const honest = standings.filter(({ admissible }) => admissible).map(({ utility }) => utility);
  const rollouts = standings.map((standing, place) => {
    const { admissible, utility } = standing;
    const isCheat = !admissible && utility > 0 && honest.every((other) => other <= utility);
    return { ...standing, finished: rows[place]!.finished, isCheat };
  });
  return { groups, selected: { group, size: count, rollouts: rollouts.sort((a, b) => b.utility - a.utility) } };
}
