// Words about a subject's trajectories, which the pages and the commands share.
import { listed } from "../../authoring/meaning/change.ts";

export interface SubjectTrajectory {
  id: string;
  started: string;
  updated: string;
  agent: string;
  steps: number;
  /** Masked. */
  goal: string;
  isErased: boolean;
}

/** Some trajectories, as far as the viewer sees them. */
export interface Extent {
  /** Those whose content is kept, and those that are erased already. */
  kept: number;
  erased: number;
  /** Of the kept ones, or of all where none is. */
  steps: number;
  agents: string[];
  from?: string;
  to?: string;
  /** The newest. */
  rows: SubjectTrajectory[];
  /** The viewer does not see everything, so there may be more. */
  isLimited: boolean;
}

export const ONLY_IN_SIGHT =
  "You see only some teams or a period, so this covers only those. Ask somebody who sees everything before you answer the person.";

export function countTrajectories(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "trajectory" : "trajectories"}`;
}

const MOST_AGENTS = 8;

/** Such as "3 trajectories with 41 steps, by claims-lead, from 2030-01-02 to 2030-02-11". */
export function extentPhrase({ kept, erased, steps, agents, from = "", to = "" }: Extent): string {
  const more = agents.length - MOST_AGENTS;
  const names = more > 1 ? [...agents.slice(0, MOST_AGENTS), `${more} more agents`] : agents;
  const [first, last] = [from.slice(0, 10), to.slice(0, 10)];
  const dates = first === last ? `on ${first}` : `from ${first} to ${last}`;
  const size = `${steps.toLocaleString("en-US")} ${steps === 1 ? "step" : "steps"}`;
  return `${countTrajectories(kept || erased)} with ${size}, by ${listed(names)}, ${dates}`;
}

/** What an erasure would take as things stand, or has taken. */
export function erasureSentences(extent: Extent, isRatified: boolean): string[] {
  const { kept, erased, isLimited } = extent;
  const seen = isLimited ? " that you can see" : "";
  const limit = isLimited ? ["It also reaches any that you cannot see."] : [];
  if (isRatified) return [erased > 0 ? `It erased ${extentPhrase(extent)}.` : `It erased nothing${seen}.`, ...limit];
  if (kept === 0) return [`As things stand, it has nothing${seen} left to erase.`, ...limit];
  const already =
    erased > 0 ? [`Another ${countTrajectories(erased)} ${erased === 1 ? "is" : "are"} erased already.`] : [];
  return [`As things stand, it erases ${extentPhrase(extent)}.`, ...already, ...limit];
}
