import { contextOf, decide } from "../core/checks/decide.ts";
import { boundsOf, listedAgentFor } from "../core/checks/grants.ts";
import { listedAgent } from "../core/checks/listed.ts";
import { sha256Hex } from "../core/crypto/hash.ts";
import type { FindingCode } from "../core/records/decision.ts";
import type { Effect } from "../core/records/effect.ts";
import { isJsonObject } from "../core/records/json.ts";
import { type RuleLogic, triggerOf } from "../core/records/policy.ts";
import type { ReadsAnswer, ReadsRequest } from "../core/records/step.ts";
import type { StepFacts } from "../core/records/record.ts";
import { checkInputOf } from "../core/transitions/steps.ts";
import { touchedResources } from "../extract/touched-resources.ts";
import { plainPaths } from "./plan.ts";
import type { GateState } from "./prepare.ts";

/** The findings that are about the file. A lapsed grant or a stale state refuses the command itself. */
const FORBIDDING: ReadonlySet<FindingCode> = new Set(["forbidden", "unmet", "rule_threw", "check_threw", "reserved"]);

function factsOf({ agent, grant }: ReadsRequest, effect: Effect): StepFacts {
  return { id: "read", agent, grant, source: "gate", action: "", effect };
}

/** The patterns by which a rule may speak of reading. In CEL, any string may be one. */
function readPatternsOf(rule: RuleLogic): string[] {
  const trigger: unknown = triggerOf(rule);
  if (typeof trigger !== "string") {
    return [trigger].flat().flatMap((map) => (isJsonObject(map) ? [map.read ?? []].flat().map(String) : []));
  }
  if (!/\bread\b/.test(trigger)) return [];
  return [...trigger.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single ?? "");
}

/** All that the verdict on a read depends on, besides its path, and where an adapter should look. */
export function readingTerms(
  state: GateState,
  request: ReadsRequest,
  time: string,
): Pick<ReadsAnswer, "basis" | "named" | "scoped"> {
  const { governance, trajectory, content } = state;
  const { policy } = governance;
  const facts = factsOf(request, { type: "file.read" });
  const { grant, enforced } = contextOf(checkInputOf(state, facts, time), facts);
  const scopes = (grant ? boundsOf(governance, grant) : []).map(({ scope }) => scope.read ?? []);
  const { rules: ofTask, reserved, project } = trajectory.task?.step.terms ?? {};
  const rules: RuleLogic[] = [...Object.values(policy.rules ?? {}), ...Object.values(ofTask ?? {})];
  const logic = JSON.stringify(rules.map((rule) => [triggerOf(rule), rule.needs]));
  const listed = listedAgentFor(governance, trajectory, request);
  const readsAgent = /\bagent\b/.test(logic) || rules.some(({ agents }) => agents);
  const basis = [
    [governance.ledger, governance.version, enforced, scopes, ofTask, reserved?.read, project],
    [listed, listedAgent(governance, request.agent)?.role, readsAgent && request.agent, grant?.depth],
    content.labels.own.map(({ name, paths }) => [name, paths]),
    // An adapter needs a few requests to agree, so a rule that reads the clock is looked at again each minute.
    /\bnow\b/.test(logic) && time.slice(0, 16),
    rules.map(({ until }) => until !== undefined && Date.parse(until) <= Date.parse(time)),
  ];
  return {
    basis: sha256Hex(JSON.stringify(basis)).slice(0, 32),
    named: plainPaths([...rules.flatMap(readPatternsOf), ...(reserved?.read ?? [])]),
    scoped: plainPaths(scopes.flat()),
  };
}

/** Why a `file.read` of this path would not be admitted, if it would not. It records nothing. */
export function refusalOfRead(
  state: GateState,
  request: ReadsRequest,
  path: string,
  time: string,
): "forbidden" | "outOfScope" | undefined {
  const { policy } = state.governance;
  const { workspace, worktrees } = request;
  const { read = [] } = touchedResources(
    { type: "file.read", path, workspace, worktrees },
    { tools: policy.tools, runPatterns: () => [], commands: () => (): never[] => [] },
  );
  const labels = state.content.labels.ofPaths(policy, read);
  const facts = factsOf(request, { type: "file.read", read, ...(labels.length > 0 && { labels }) });
  const input = checkInputOf(state, facts, time);
  if (!input.enforced) return undefined;
  const { findings = [] } = decide(input, facts);
  if (findings.some(({ code }) => FORBIDDING.has(code))) return "forbidden";
  return findings.some(({ code }) => code === "outside_scope") ? "outOfScope" : undefined;
}
