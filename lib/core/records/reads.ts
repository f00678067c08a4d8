import type { OnDisk } from "./step.ts";

/** How many paths one request may ask about. */
export const MOST_READS = 1000;

/** Which of these files may an agent not read? An adapter hides those from a confined command. */
export interface ReadsRequest extends Pick<OnDisk, "workspace" | "worktrees"> {
  agent: string;
  trajectory: string;
  grant?: string;
  paths: string[];
}

export interface ReadsAnswer {
  /** While it stays the same, so does the answer for each path. */
  basis: string;
  /** The places, in `paths`, of those that a rule holds back or the task reserves. */
  forbidden: number[];
  /** The places of the others that a scope leaves out. */
  outOfScope: number[];
  /** Paths that rules about reading name, each cut before its first wildcard. */
  named: string[];
  /** The same for the scopes' `read` patterns. */
  scoped: string[];
  /** The gate's data folder, for an adapter on the same machine. */
  dataFolder: string;
}
