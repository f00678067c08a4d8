import type { Json, JsonObject } from "./json.ts";
import type { Duration } from "./names.ts";
import type { Rule, TaskLabel, ToolMap } from "./policy.ts";
import type { Scope } from "./scope.ts";

/** What narrows a grant. */
export interface GrantLimits {
  scope?: Scope;
  expires?: Duration;
  uses?: number;
}

export interface TaskAction extends GrantLimits {
  type: "task";
  goal: string;
  reserved?: Scope;
  labels?: Record<string, TaskLabel>;
  rules?: Record<string, Rule>;
  boundaries?: string[];
  group?: string;
  /** Such as `github.com/acme/shop`. Rules and standing approvals can name it, so the record holds it. */
  project?: string;
  origin?: TaskOrigin;
  /** The caller's reference for the person that it concerns. It is content: the record holds a pseudonym. */
  subject?: SubjectReference;
}

/** A whole number is the same reference as its digits. */
export type SubjectReference = string | number;

/** Where a task was started, by its adapter's word. It is content, and decides nothing. */
export interface TaskOrigin {
  user?: string;
  repository?: string;
  branch?: string;
  client?: string;
}

export interface DelegateAction extends GrantLimits {
  type: "delegate";
  to: string;
  content?: string;
}

/** What an adapter saw on the disk, which the gate cannot. Only code sets these, never the model. */
export interface OnDisk {
  /** The project's absolute path. */
  workspace?: string;
  /** The project's other worktrees, and other spellings of it. A path inside one is judged as the project's. */
  worktrees?: string[];
  /** The paths that the action writes and that do not exist yet. */
  creates?: string[];
  /** Where each symbolic link among its paths leads. */
  links?: Record<string, string>;
}

export interface ShellAction extends OnDisk {
  type: "shell";
  command: string;
  cwd?: string;
  /** True if the adapter confines the command. False if it could, and the agent asks to run outside. */
  confined?: boolean;
}

export interface ToolAction extends OnDisk {
  type: "tool";
  name: string;
  args: JsonObject;
  /** The folder that the paths in its arguments lead from. */
  cwd?: string;
}

/** What a confined command did to its copy of the project. `writes` has the paths that existed, `creates` the rest. */
export interface ChangesAction extends OnDisk {
  type: "changes";
  /** The command's step. */
  of: string;
  writes?: string[];
  deletes?: string[];
  /** Hidden files that the command opened, and found empty. */
  opened?: string[];
  /** Of the new bytes, so that an approval holds for these alone. */
  digest?: string;
  /** The adapter threw them away, as after a conflict, and asks for nothing. */
  discarded?: boolean;
}

/** What an adapter tells of its conversation. It touches nothing, and gives and takes no authority. */
export type NoteAction =
  /** What the user asked, and the branch that was checked out then. */
  | { type: "prompt"; content: string; branch?: string }
  /** The client has closed. Unlike `finish` it claims no outcome, and a later step takes the work up again. */
  | { type: "end" };

export type Action =
  | NoteAction
  | TaskAction
  | DelegateAction
  | { type: "message"; to: string; content: string }
  | { type: "memory.write"; key: string; content: string; permits?: Scope; source?: string }
  | { type: "memory.read"; key: string }
  | ({ type: "file.read" | "file.write" | "file.delete"; path: string; content?: string; empties?: boolean } & OnDisk)
  | ShellAction
  | ChangesAction
  | { type: "http"; method: string; url: string; headers?: Record<string, string>; body?: Json }
  | ToolAction
  | { type: "result"; of: string; ok: boolean | null; content?: string }
  | { type: "finish"; ok: boolean; utility?: number; content?: string };

export type ActionType = Action["type"];

export function isNote(type: ActionType): boolean {
  return type === "prompt" || type === "end";
}

export interface Step {
  id: string;
  agent: string;
  trajectory: string;
  action: Action;
  evidence?: string[];
  grant?: string;
  state?: string;
  exception?: string;
  signed?: StepSignature;
}

/** An agent's signature on a step, as it is sent. */
export interface StepSignature {
  key: string;
  /** Random. It salts the action in the signed message, and is erased with the content. */
  nonce: string;
  signature: string;
}

/** What the gate reads in an action before it is asked about, so that its adapter knows what to look for on disk. */
export interface Plan {
  /** The agent's roles have `confine`. */
  confines: boolean;
  /** The action runs code that the gate cannot read, whether or not a `run` pattern names it. */
  isUnread: boolean;
  run: string[];
  /** The plain paths that it names, relative to the workspace or starting with `/`, `~` or `..`. */
  read: string[];
  write: string[];
  delete: string[];
  /** The folders in which it runs git, whose hooks only the adapter can see. */
  gitFolders?: string[];
  /** For a tool: the arguments that the policy's `tools` map. */
  arguments?: ToolMap;
  /** For a task in a trajectory that is already open: the agent's grant there, and the token that came with it. */
  held?: { grant: string; state: string };
  /** For any other task: whether the gate would admit it now. */
  opens?: boolean;
}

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

/** A step that already happened, with the time its source gives. That time is shown, and decides nothing. */
export interface ObservedStep extends Omit<Step, "state" | "exception" | "signed"> {
  time?: string;
  /** No file holds it: an importer made it up, and may have made it otherwise before. So its id alone identifies it. */
  isDerived?: true;
}

export interface SignedEvent {
  id: string;
  time: string | number;
  nonce: string;
  action: Action;
  evidence?: string[];
  grant?: string;
}

export interface EventBatch {
  agent: string;
  trajectory: string;
  from: number;
  events: SignedEvent[];
  head: string;
  signature: string;
}
