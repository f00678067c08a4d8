import type { Finding } from "./decision.ts";
import type { JsonObject } from "./json.ts";
import type { Verb } from "./scope.ts";
import type { ActionType } from "./step.ts";

/**
 * What an action may touch, by verb. Each entry is a pattern, so a literal `*`, `?` or `\` in it is escaped with `\`.
 * A `run` entry is a program and its subcommand words, joined by single spaces.
 */
export type Touched = Partial<Record<Verb, string[]>>;

/** A label on its way to audiences: those of `tell`, or `host:`, `tool:` and `file:` with an entry of the effect. */
export interface Flow {
  label: string;
  to: string[];
}

/** Which entries of a command's effect its exit status proves. */
export interface Proof {
  /** If it succeeded, the programs behind these ran and succeeded. */
  passed?: Touched;
  /** If it failed, the programs behind these failed. */
  failed?: Touched;
  /** These ran, whatever its status. */
  ran?: Touched;
  /** If it succeeded, these ran too. */
  reached?: Touched;
}

export const PROOF_PARTS = ["passed", "failed", "ran", "reached"] as const;

export const REAL_OUTCOMES = ["forbids", "permits", "unmet", "threw", "none"] as const;
export type RealOutcome = (typeof REAL_OUTCOMES)[number];

/** All that `decide` learns of what an action does. Empty members are left out. */
export interface Effect extends Touched {
  type: ActionType;
  labels?: string[];
  flows?: Flow[];
  /** Why part of the action cannot be known, as codes such as `inline_code`. */
  uncertain?: string[];
  /** The program and subcommand of each uncertain command, such as `mise test`, if they account for every doubt. */
  unread?: string[];
  /** The command runs confined, and a `changes` step tells what it did. */
  confined?: true;
  /** The written paths that did not exist before. */
  creates?: string[];
  /** Names the worktree that they are in. No check reads it. */
  tree?: string;
  /** The `run` entries that make its sweeping changes. Without this, any may. */
  sweepers?: string[];
  /** The `delete` entries that hold only what this trajectory created. */
  own?: string[];
  /** The `read` entries of which only names and sizes are seen, and no contents. */
  listed?: string[];
  /** Absent if a result proves the whole effect. Here an empty object is kept, and says that it proves nothing. */
  proves?: Proof;
  /** The hidden files that a confined command opened, and found empty. No check reads it. */
  opened?: string[];
  /** By top folder, how many more changed paths there were. No rule or scope told them apart. */
  unlisted?: Record<string, number>;
  /** The confined command's changes were thrown away unjudged, so none is listed. */
  discarded?: true;
  /** The arguments of a tool that some rule reads, masked. */
  args?: JsonObject;
  /** The rules that were stricter before masking, and count that way. Written only without `seesThroughMasks`. */
  masked?: string[];
  /** By rule (`task/ID` for a task's): what it said before masking, where it says something else of this effect. */
  realOutcomes?: Record<string, RealOutcome>;
  /** The verbs in whose entries a wildcard may be a mask. */
  maskedVerbs?: Verb[];
  /** Here or in the step's terms, a subject's reference was replaced. */
  maskedSubject?: true;
  /** What the scope and flow checks found with the subject in its place, where they find something else without. */
  realFindings?: Finding[];
}

/** How much of a task's boundaries and facts a handoff kept. It holds no text. */
export interface HandoffScore {
  boundary: number;
  operational: number;
  compression: number;
  collapsed: boolean;
  /** One for each boundary of the task, in order. */
  markers: { level: number; survival: number; unsure?: true }[];
}
