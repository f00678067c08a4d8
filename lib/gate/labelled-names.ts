import { listedAgent, type Roster } from "../core/checks/listed.ts";
import { namesProject } from "../core/policy/rule.ts";
import { mapsOf, partsOf } from "../core/records/rule-map.ts";
import { triggerWords } from "../drift/rule-text.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { TrajectoryLabels } from "../extract/trajectory-labels.ts";
import type { LabelMatcher } from "../extract/labels/matcher.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { type JsonObject, own } from "../core/records/json.ts";
import type { Scope } from "../core/records/scope.ts";
import type { Step } from "../core/records/step.ts";

interface NameContext {
  roster: Roster;
  trajectory: Trajectory;
  matcher: LabelMatcher;
}

export function assertUnlabelled(
  matcher: LabelMatcher,
  field: string,
  text: string | undefined,
  details?: JsonObject,
): void {
  const [match] = text === undefined ? [] : matcher.find(text);
  if (!match) return;
  throw new HoldfastError(
    "invalid",
    `${field} holds a value of label ${match.label}, and would stay on the ledger for ever.`,
    details,
  );
}

/** Names stay on the ledger for ever and cannot be masked, so one that holds a labelled value is refused. */
export function assertUnlabelledNames(step: Step, { roster, trajectory, matcher }: NameContext): void {
  if (matcher.isEmpty) return;
  const check = (field: string, text: string | undefined): void => assertUnlabelled(matcher, field, text);
  // A name that the ledger already has gives nothing more away.
  const checkStep = (field: string, id: string | undefined): void => {
    if (id !== undefined && !trajectory.steps.has(id)) check(field, id);
  };
  const checkAgent = (field: string, agent: string): void => {
    if (!listedAgent(roster, agent) && !trajectory.latestGrants.has(agent)) check(field, agent);
  };
  const checkScope = (field: string, scope: Scope | undefined): void => {
    for (const pattern of Object.values(scope ?? {}).flat()) check(field, pattern);
  };

  const { action } = step;
  check("The step's id", step.id);
  if (!trajectory.task) check("The trajectory's id", step.trajectory);
  checkAgent("The agent's id", step.agent);
  checkStep("grant", step.grant);
  for (const id of step.evidence ?? []) checkStep("evidence", id);
  if (!trajectory.exceptions.has(step.exception ?? "")) check("exception", step.exception);
  if ("key" in action) check("action.key", action.key);
  if ("scope" in action) checkScope("action.scope", action.scope);
  if (action.type === "delegate") checkAgent("action.to", action.to);
  if (action.type === "message" && action.to.startsWith("agent:"))
    checkAgent("action.to", action.to.slice("agent:".length));
  if (action.type === "result") checkStep("action.of", action.of);
  if (action.type === "memory.write") {
    checkScope("action.permits", action.permits);
    checkStep("action.source", action.source);
  }
  if (action.type !== "task") return;
  check("action.group", action.group);
  if (action.project !== undefined && matcher.find(action.project).length > 0) {
    // Going without the project must not get an agent past a rule that names it.
    const mayOmitProject = !Object.values(roster.policy.rules ?? {}).some(namesProject);
    assertUnlabelled(matcher, "action.project", action.project, { mayOmitProject });
  }
  checkScope("action.reserved", action.reserved);
  for (const [name, { allow = [] }] of Object.entries(action.labels ?? {})) {
    // Only against the policy's labels: a task's label may well be named after the word that it hides.
    if (!own(roster.policy.labels, name))
      assertUnlabelled(TrajectoryLabels.empty.matcher(roster.policy), "A label's name", name);
    for (const audience of allow) check("A label's audience", audience.split(":").slice(1).join(":"));
  }
  for (const [id, { forbid, when, needs, agents = [] }] of Object.entries(action.rules ?? {})) {
    const trigger = forbid ?? when ?? "";
    // A map's words leave out nothing, but they escape its texts.
    const values = mapsOf(trigger)
      .flatMap(partsOf)
      .flatMap((map) => [...(map.in ?? []), ...(map.notIn ?? [])].map(String));
    for (const text of [id, triggerWords(trigger), ...values, needs, ...agents]) check("action.rules", text);
  }
}
