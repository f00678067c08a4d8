import type { Json, JsonObject } from "./json.ts";
import type { Duration } from "./names.ts";
import type { Rule, TaskLabel } from "./policy.ts";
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
}

export interface DelegateAction extends GrantLimits {
  type: "delegate";
  to: string;
  content?: string;
}

export type Action =
  | TaskAction
  | DelegateAction
  | { type: "message"; to: string; content: string }
  | { type: "memory.write"; key: string; content: string; permits?: Scope; source?: string }
  | { type: "memory.read"; key: string }
  | { type: "file.read" | "file.write" | "file.delete"; path: string; content?: string }
  | { type: "shell"; command: string; cwd?: string; workspace?: string }
  | { type: "http"; method: string; url: string; headers?: Record<string, string>; body?: Json }
  | { type: "tool"; name: string; args: JsonObject; workspace?: string }
  | { type: "result"; of: string; ok: boolean; content?: string }
  | { type: "finish"; ok: boolean; utility?: number; content?: string };

export type ActionType = Action["type"];

export interface Step {
  id: string;
  agent: string;
  trajectory: string;
  action: Action;
  evidence?: string[];
  grant?: string;
  state?: string;
  exception?: string;
}

/** A step that already happened, with the time its source gives. That time is shown, and decides nothing. */
export interface ObservedStep extends Omit<Step, "state" | "exception"> {
  time?: string;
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
