import type { ArgumentValue } from "./rule-map.ts";

/** How far beyond the one action an approval reaches. Its voter signs all of it. */
export type StandingTerms = {
  /** The kind of action, as the escalation's decision names it. */
  similar: string;
  /** ISO 8601 in UTC, with milliseconds. */
  until: string;
} & ({ reach: "trajectory" } | { reach: "project"; project: string });

/** Counted from when the exception was opened. */
export const LONGEST_STANDING_DAYS = { trajectory: 7, project: 90 } as const;

/** The value of a tool's argument that a rule compared. A standing approval holds for it, and for milder ones. */
export interface ArgumentLimit {
  arg: string;
  is: "at most" | "at least" | "exactly";
  value: ArgumentValue;
}

/** One finding that escalated, as an exception's motion states it. */
export interface Ground {
  code: "uncertain" | "reserved" | "forbidden" | "unmet";
  rule?: string;
  ofTask?: true;
  /** For `uncertain`: the roles that bound the step. */
  roles?: string[];
  /** Only beside a phrase: what the finding was about, such as `run git push --force`, or `doubt project_code`. */
  about?: string[];
  limits?: ArgumentLimit[];
}
