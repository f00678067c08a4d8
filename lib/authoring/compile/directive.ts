import type { Layout } from "./layout.ts";
import type { Tool, PathVerb } from "./tools.ts";

export type ReachVerb = PathVerb | "run" | "fetch" | "call";

/** Something that a sentence names, as the patterns that stand for it. */
export interface Target {
  /** A word or two, for the names of rules and labels. */
  name: string;
  patterns: string[];
  /** What was assumed in finding it. */
  note?: string;
}

export interface Secret {
  name: string;
  /** Regular expressions, with a made-up value that one of them matches. */
  patterns: string[];
  sample: string;
  paths?: string[];
}

/** Whom something is kept from. */
export type Audience = "anyone" | "outside" | "user" | "agents" | "memory" | "log" | "files";

export type Activity =
  | { kind: "reach"; verbs: ReachVerb[]; target: Target; outside?: true }
  | { kind: "disclose"; what: Secret | Target; audiences: Audience[] }
  | { kind: "amount"; tool: string; argument: string; over: number }
  | { kind: "destroy" }
  | { kind: "bypass"; tests: Target }
  | { kind: "stray"; verbs: ReachVerb[] };

/** What a test run must have shown. */
export type Evidence = "passed" | "failed" | "ran";

export type Mode = "forbid" | "escalate" | "allow" | Evidence;

/** One thing that a sentence asks for. "Only X" is a ban on everything outside X. */
export interface Directive {
  mode: Mode;
  activity: Activity;
}

/** What the words of a sentence may refer to. */
export interface ProjectContext {
  layout?: Layout;
  tools: readonly Tool[];
  /** The folder that "the relevant module" means. */
  module?: string;
}
