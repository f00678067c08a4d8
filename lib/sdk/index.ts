// The whole public API of `holdfast/sdk`. A name that is released here stays.
export { HoldfastError } from "../core/records/errors.ts";
export { Holdfast } from "./holdfast.ts";
export { Refusal } from "./refusal.ts";
export { renderConstraints } from "./render-constraints.ts";

export type { Constraints, Decision, RuleChange, Verdict } from "../core/records/decision.ts";
export type { Scope } from "../core/records/scope.ts";
export type { Action, TaskOrigin } from "../core/records/step.ts";
export type { Motion, Proposal } from "./answers.ts";
export type { AskOptions } from "./step-sender.ts";
export type { EventLog, RefusedEvent } from "./event-log.ts";
export type { ExecOptions, ExecResult } from "./exec/for-program.ts";
export type { Grant, Guarded, GuardedAction, GuardOptions, Handoff } from "./grant.ts";
export type { HoldfastOptions } from "./holdfast.ts";
export type { Outcome } from "./outcome.ts";
