/** How far beyond the one action an approval reaches. Its voter signs all of it. */
export type StandingTerms = {
  /** The kind of action, as the escalation's decision names it. */
  similar: string;
  /** ISO 8601 in UTC, with milliseconds. */
  until: string;
} & ({ reach: "trajectory" } | { reach: "project"; project: string });
