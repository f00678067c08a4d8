import { toId } from "./ids.ts";
import { type SpanRoles, parentAgentOf } from "./span-roles.ts";
import { ancestorsOf, isRooted, type SpanNode } from "./tree.ts";

export const TASK = "task";
const MAX_DELEGATION_DEPTH = 64;

/** A step of this trace that is already on the ledger. */
export interface KnownStep {
  agent: string;
  grant?: string;
  /** The delegate, if the step is a delegation. */
  to?: string;
  /** An admitted result, which later steps may cite. */
  isEvidence?: boolean;
}

export interface TraceContext {
  trajectory: string;
  known: ReadonlyMap<string, KnownStep>;
  /** The token's agent. It does the work that no span gives to another. */
  caller?: string;
  /** Whether steps cite their agent's earlier results. Spans cite nothing, so every `needs` would else be unmet. */
  cites?: boolean;
}

export interface Grant {
  /** The id of the task or delegation that makes it. */
  id: string;
  agent: string;
  delegator?: Grant;
  depth: number;
  /** The agent span that it was made for. */
  node?: SpanNode;
}

/** Gives each agent, model and tool span its grant. What the ledger already says of the trace is never revised. */
export function assignGrants(nodes: SpanNode[], roles: SpanRoles, context: TraceContext): Map<SpanNode, Grant> {
  const { known } = context;
  const task: Grant = { id: TASK, agent: known.get(TASK)?.agent ?? openerOf(roles, context), depth: 0 };
  const made = knownGrants(task, known);
  const latest = new Map([...made.values()].map((grant) => [grant.agent, grant]));
  const judged = new Set([...known.keys()].map((id) => id.slice(0, id.search(/\.|$/))));
  const holdsTask = ({ span }: SpanNode): boolean => span.kind === "agent" && span.agent === task.agent;
  const late = ancestorsOf(nodes, (node) => judged.has(node.span.id) || (known.has(TASK) && holdsTask(node)));
  const grants = new Map<SpanNode, Grant>();

  function delegate(delegator: Grant, to: { id: string; agent: string; node?: SpanNode }): Grant {
    if (to.agent === delegator.agent || delegator.depth >= MAX_DELEGATION_DEPTH) return delegator;
    const grant = { ...to, delegator, depth: delegator.depth + 1 };
    latest.set(to.agent, grant);
    return grant;
  }

  function ofWork(node: SpanNode): Grant {
    const owner = roles.owners.get(node);
    const { agent } = node.span;
    if (owner || !agent) return (owner && grants.get(owner)) ?? task;
    return latest.get(agent) ?? delegate(task, { id: toId(`delegate.${agent}`), agent });
  }

  function ofAgent(node: SpanNode): Grant {
    const { id, sender } = node.span;
    const existing = made.get(`${id}.delegate`);
    if (existing) return Object.assign(existing, { node });
    const starter = roles.starters.get(node);
    const delegator = starter
      ? ofWork(starter)
      : (latest.get(sender ?? "") ?? grants.get(parentAgentOf(node, roles) ?? node) ?? task);
    const agent = nameOf(node, roles) ?? delegator.agent;
    // Its work was judged before it arrived. A delegation made up now could only be a false finding.
    if (late.has(node)) return latest.get(agent) ?? delegator;
    return delegate(delegator, { id: `${id}.delegate`, agent, node });
  }

  for (const node of roles.agents) grants.set(node, ofAgent(node));
  for (const node of roles.work) grants.set(node, ofWork(node));
  task.node = roles.agents.find((node) => grants.get(node) === task);
  return grants;
}

/** Who opens the task: the first agent, unless there is work that can only be a missing agent's or the program's own. */
function openerOf(roles: SpanRoles, { caller }: TraceContext): string {
  const [firstAgent] = roles.agents;
  const loose = roles.work.filter((node) => !roles.owners.has(node));
  const telling = loose.find((node) => !firstAgent || node.span.calls.length > 0 || !isRooted(node));
  const host = caller ?? (telling ?? firstAgent)?.span.service ?? "agent";
  if (!telling) return (firstAgent && nameOf(firstAgent, roles)) ?? host;
  if (!telling.span.agent) return host;
  return (firstAgent && firstAgent.start <= telling.start && nameOf(firstAgent, roles)) || telling.span.agent;
}

/** Claude's SDK calls every sub-agent "Agent", after the tool. The tool's arguments say which one it is. */
function nameOf(node: SpanNode, { starters }: SpanRoles): string | undefined {
  const { agent, title } = node.span;
  const tool = starters.get(node)?.span;
  return (agent === tool?.calls[0]?.name ? undefined : agent) ?? tool?.starts ?? agent ?? title;
}

function knownGrants(task: Grant, known: ReadonlyMap<string, KnownStep>): Map<string, Grant> {
  const grants = new Map([[TASK, task]]);
  for (const [id, { to, grant }] of known) {
    const delegator = grants.get(grant ?? TASK) ?? task;
    if (to) grants.set(id, { id, agent: to, delegator, depth: delegator.depth + 1 });
  }
  return grants;
}
