import { touching, widerThan } from "../policy/scope.ts";
import { type ActionType, isNote } from "../records/step.ts";
import type { Context, Failure } from "./context.ts";
import { boundsOf, linksOf, MAX_DEPTH } from "./grants.ts";
import { agentLapse, isErased, lapseOf } from "./lapse.ts";
import { listedAgent } from "./listed.ts";

export function spendsUse(type: ActionType): boolean {
  return type !== "result" && type !== "changes" && type !== "finish" && type !== "task" && !isNote(type);
}

/** Is the grant live at every link up to the task? What it covers is the scope check's job. */
export function checkCapability(context: Context): Failure[] {
  const { step, trajectory, inForce, grant, now } = context;
  const { type } = step.effect;
  if (isErased(inForce, trajectory)) return [{ code: "erased" }];
  if (type === "task") return checkOpening(context);
  if (!grant) {
    const isAnothers = step.grant !== undefined && trajectory.grants.has(step.grant);
    return [isAnothers ? { code: "not_holder", grant: step.grant } : { code: "no_grant" }];
  }
  const lapse = lapseOf(grant, { revocations: inForce.revocations, now, needsUse: spendsUse(type) });
  if (lapse) return [lapse];
  if ((type === "finish" || isNote(type)) && grant.parent) return [{ code: "not_root", grant: grant.id }];
  if (type === "delegate" && grant.depth >= MAX_DEPTH) return [{ code: "too_deep", grant: grant.id }];
  if (type === "memory.write" && !isPermissionBacked(context)) return [{ code: "unbacked_permission" }];
  if (type === "memory.read" && !isEntryLive(context)) return [{ code: "source_lapsed" }];
  return [];
}

function checkOpening({ step, trajectory, inForce }: Context): Failure[] {
  if (trajectory.task) return [{ code: "already_open", grant: trajectory.task.grant.id }];
  const opener = step.source === "spans" ? step.caller : step.agent;
  const listed = listedAgent(inForce, opener);
  const mayOpen = listed ? listed.opensTasks === true : step.source === "import";
  if (!mayOpen) return [{ code: "cannot_open_tasks" }];
  const code = agentLapse(inForce.revocations, step.agent) ?? agentLapse(inForce.revocations, opener);
  return code ? [{ code }] : [];
}

/** A remembered permission needs a live grant that covers it, and that is the writer's own or one it handed down. */
function isPermissionBacked({ step, trajectory, inForce, now }: Context): boolean {
  const { permits, source: sourceId } = step.terms ?? {};
  if (permits === undefined && sourceId === undefined) return true;
  const source = sourceId === undefined ? undefined : trajectory.grants.get(sourceId);
  if (!source || lapseOf(source, { revocations: inForce.revocations, now, needsUse: true })) return false;
  if (!linksOf(source).some((link) => link.holder === step.agent)) return false;
  if (touching(permits ?? {}, trajectory.task?.step.terms?.reserved ?? {}).length > 0) return false;
  return boundsOf(inForce, source).every((bound) => widerThan(permits ?? {}, bound.scope).length === 0);
}

function isEntryLive({ entry, inForce, now }: Context): boolean {
  if (!entry) return true;
  if (entry.isErased || inForce.revocations.erased.has(entry.chain) || entry.source === null) return false;
  return !entry.source || !lapseOf(entry.source, { revocations: inForce.revocations, now, needsUse: true });
}
