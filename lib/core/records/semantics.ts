/**
 * All that differs between the versions of what records mean. Code asks for a switch by name, and never compares
 * version numbers. A released version's switches never change.
 */
export interface Semantics {
  version: number;
  /** A rule sees an unlisted agent both as itself and as the listed agent that stands for it. */
  bindsHelpers: boolean;
  /** CEL's string functions follow its specification, and a comparison across types inside a list is an error. */
  strictCel: boolean;
  /** An effect says what its rules made of the real values, and which of its verbs were masked. */
  seesThroughMasks: boolean;
  /** The entries that a founding or a patch writes must pass further checks, such as for patterns that never fire. */
  checksWrittenEntries: boolean;
  /** A revoked agent returns only by a patch whose entry for it is `{}`, proposed after the revocation. */
  explicitReturns: boolean;
  /** A stop in force can always be decided. */
  decidableStops: boolean;
  /** Amendments that only add different agents or people do not supersede each other. */
  additionsCoexist: boolean;
  /** A rejected exception makes the same action in its trajectory a block. */
  remembersRejections: boolean;
  /** An exception belongs to a listed agent and its helpers, and lapses with that agent or its trajectory. */
  ownedExceptions: boolean;
  /** An agent with too many open exceptions is blocked where it would have escalated. */
  capsExceptions: boolean;
  /** There are `halt` records and `recovery` motions, and a record may note the clock of the command that made it. */
  halts: boolean;
  /** A result meets a `needs` only by what its status proves, and not once the same thing has failed. */
  provenEvidence: boolean;
  /** A rule's `forbid`, `permit` or `when` may be a map, or a list of maps. */
  ruleMaps: boolean;
  /** A policy's label may have `samples`, `except` and `named`. */
  narrowedLabels: boolean;
  /** A role with `confine` admits an uncertain command that runs confined, whose result needs a measurement. */
  confinement: boolean;
  /** People have keys and end dates, rules say who answers their exceptions, and an approval can be a standing one. */
  approvers: boolean;
  /** People invite others from the dashboard, and propose keys of their own. One more key is an addition. */
  invitations: boolean;
  /** A person may vote on their own amendment if it only removes an authority and fills or clears their places. */
  removals: boolean;
  /** A task may name its project, and a rule its `projects`. */
  projects: boolean;
  /** A `prompt` or an `end` is a note: it needs the task's own live grant, and no other check applies. */
  notes: boolean;
  /** People enrol agents under the policy's `enrolment`. */
  enrolment: boolean;
  /** A step that came through the gate may carry its agent's signature. */
  signedSteps: boolean;
  /** A task may have a subject, whose trajectories one erasure takes. */
  subjects: boolean;
  /** The policy's `retention` erases old trajectories and protects young ones, and holds stop erasure. */
  retention: boolean;
}

const FIRST: Semantics = {
  version: 1,
  bindsHelpers: false,
  strictCel: false,
  seesThroughMasks: false,
  checksWrittenEntries: false,
  explicitReturns: false,
  decidableStops: false,
  additionsCoexist: false,
  remembersRejections: false,
  ownedExceptions: false,
  capsExceptions: false,
  halts: false,
  provenEvidence: false,
  ruleMaps: false,
  narrowedLabels: false,
  confinement: false,
  approvers: false,
  invitations: false,
  removals: false,
  projects: false,
  notes: false,
  enrolment: false,
  signedSteps: false,
  subjects: false,
  retention: false,
};

const SECOND: Semantics = {
  version: 2,
  bindsHelpers: true,
  strictCel: true,
  seesThroughMasks: true,
  checksWrittenEntries: true,
  explicitReturns: true,
  decidableStops: true,
  additionsCoexist: true,
  remembersRejections: true,
  ownedExceptions: true,
  capsExceptions: true,
  halts: true,
  provenEvidence: true,
  ruleMaps: true,
  narrowedLabels: true,
  confinement: true,
  approvers: true,
  invitations: true,
  removals: true,
  projects: true,
  notes: true,
  enrolment: true,
  signedSteps: true,
  subjects: true,
  retention: true,
};

/** New ledgers are founded on it, and older ones are upgraded to it. */
export const LATEST_SEMANTICS: Semantics = SECOND;

/** Undefined for a version that only a later release knows. */
export function semanticsNumbered(version: number): Semantics | undefined {
  return [FIRST, SECOND].find((semantics) => semantics.version === version);
}
