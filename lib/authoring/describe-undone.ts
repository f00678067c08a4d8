import { describePath } from "../core/policy/validate/problem.ts";
import type { Json } from "../core/records/json.ts";

/** A ratified change that a copy of the policy lacks, and that its author may never have seen. */
export interface Undone {
  version: number;
  motion: string;
  path: string[];
  /** An item of the list at `path`. */
  item?: Json;
  change: "added" | "removed" | "changed";
  /** The copy changes the same thing in another way. */
  conflicts: boolean;
}

const MOST_LISTED = 20;

function sentenceOf({ version, motion, path, item, change }: Undone): string {
  const listed = item === undefined ? "" : `${JSON.stringify(item)} ${change === "added" ? "to" : "from"} `;
  return `Version ${version} (motion ${motion}) ${change} ${listed}${describePath(path)}.`;
}

export function describeUndone(undone: readonly Undone[]): string[] {
  const left = undone.length - MOST_LISTED;
  return [...undone.slice(0, MOST_LISTED).map(sentenceOf), ...(left > 0 ? [`There are ${left} more.`] : [])];
}
