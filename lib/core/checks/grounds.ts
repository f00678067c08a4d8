// What a step that escalates asks people for.
import { defined } from "../records/json.ts";
import type { ExceptionBody } from "../records/motion.ts";
import type { StepRecord } from "../records/record.ts";
import type { ArgumentLimit, Ground } from "../records/standing.ts";
import { entriesMaybeBehind, limitsBehind } from "./entries-behind.ts";
import { boundsOf, roleBounds } from "./grants.ts";
import { similarTo } from "./similar.ts";
import { type InForce, projectOf, type TrajectoryState } from "./state.ts";

export type Escalated = Pick<StepRecord, "agent" | "verdict" | "findings" | "effect" | "under">;
export type Request = Pick<ExceptionBody, "similar" | "project"> & { grounds: Ground[] };

export function requestFor(inForce: InForce, trajectory: TrajectoryState, step: Escalated): Request {
  const judged = { step, policy: inForce.policy, task: trajectory.task?.step };
  const similar = similarTo(judged);
  const grant = trajectory.grants.get(step.under ?? "");
  const bounds = grant ? boundsOf(inForce, grant) : roleBounds(inForce, step.agent);
  const grounds = (step.findings ?? []).flatMap((finding): Ground[] => {
    if (finding.verdict !== "escalate") return [];
    const { code, rule, ofTask } = finding;
    const roles = code === "uncertain" ? sortedSet(bounds.flatMap(({ role }) => role ?? [])) : undefined;
    const ground = defined({ code: code as Ground["code"], rule, ofTask, roles });
    if (similar === undefined) return [ground];
    const doubts = code === "uncertain" ? (step.effect.uncertain ?? []) : [];
    const entries = entriesMaybeBehind(finding, judged).map(({ verb, entry }) => `${verb} ${entry}`);
    const about = sortedSet([...entries, ...doubts.map((doubt) => `doubt ${doubt}`)]);
    const limits = limitsBehind(finding, judged) ?? [];
    return [{ ...ground, about, ...(limits.length > 0 && { limits }) }];
  });
  // Another task's rule may have the same id, and what this task reserves says nothing of the next.
  const isOfPolicy = grounds.every(({ code, ofTask }) => !ofTask && code !== "reserved");
  const project = similar !== undefined && isOfPolicy ? projectOf(trajectory, inForce.semantics) : undefined;
  return defined({ grounds, similar, project });
}

function sortedSet(texts: string[]): string[] {
  return [...new Set(texts)].sort();
}

export function isSameFinding(first: Ground, second: Ground): boolean {
  return first.code === second.code && first.rule === second.rule && first.ofTask === second.ofTask;
}

function keepsTo(limit: ArgumentLimit, { arg, is, value }: ArgumentLimit): boolean {
  if (arg !== limit.arg || is !== limit.is || typeof value !== typeof limit.value) return false;
  return is === "exactly" ? value === limit.value : is === "at most" ? value <= limit.value : value >= limit.value;
}

/** Is `asked` the finding that was approved, about nothing more and within its limits? */
export function liesWithin(asked: Ground, approved: Ground): boolean {
  const { roles = [], about = [], limits = [] } = asked;
  return (
    isSameFinding(asked, approved) &&
    roles.every((role) => approved.roles?.includes(role)) &&
    about.every((part) => approved.about?.includes(part)) &&
    limits.every((value) => approved.limits?.some((limit) => keepsTo(limit, value)))
  );
}
