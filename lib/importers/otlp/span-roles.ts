import { ancestorsOf, encloses, nearestAbove, type SpanNode } from "./tree.ts";

/** Which spans are agents, whose work the others are, and which tool call started an agent. */
export interface SpanRoles {
  agents: SpanNode[];
  /** Model and tool spans. */
  work: SpanNode[];
  /** The nearest agent above a span. Work with none belongs to the agent that was running at the time, if only one was. */
  owners: Map<SpanNode, SpanNode>;
  starters: Map<SpanNode, SpanNode>;
}

export function readSpanRoles(nodes: SpanNode[]): SpanRoles {
  const work = nodes.filter(({ span }) => span.kind === "model" || span.kind === "tool");
  const agents = findAgents(nodes, work);
  const isAgent = new Set(agents);
  const owners = nearestAbove(nodes, (node) => isAgent.has(node));
  const starters = findStarters(nodes, agents, owners);
  const roles = { agents, work, owners, starters };
  const loose = work.filter((node) => !owners.has(node) && !node.span.agent);
  const above = ancestorsOf(nodes, (node) => isAgent.has(node));
  sweep(agents, loose, (node, running) => {
    const owner = above.has(node) ? undefined : innermost(running, roles);
    if (owner) owners.set(node, owner);
  });
  return roles;
}

/** The agent span that this one works for. */
export function parentAgentOf(agent: SpanNode, { owners, starters }: SpanRoles): SpanNode | undefined {
  return owners.get(starters.get(agent) ?? agent);
}

/** Some libraries mark a whole workflow as an agent. Such a span names no agent and does nothing itself. */
function findAgents(nodes: SpanNode[], work: SpanNode[]): SpanNode[] {
  const isMarked = ({ span }: SpanNode): boolean => span.kind === "agent";
  const nearest = nearestAbove(nodes, isMarked);
  const working = new Set(work.map((node) => nearest.get(node)));
  const wrapping = ancestorsOf(nodes, isMarked);
  return nodes.filter(isMarked).filter((node) => {
    const { agent, calls, content } = node.span;
    return agent || working.has(node) || calls.length > 0 || (content?.output && !wrapping.has(node));
  });
}

/** An agent that is called as a tool lies under the tool's span or, with OpenLLMetry, beside its caller. */
function findStarters(nodes: SpanNode[], agents: SpanNode[], owners: Map<SpanNode, SpanNode>): Map<SpanNode, SpanNode> {
  const starters = new Map<SpanNode, SpanNode>();
  const isTool = ({ span }: SpanNode): boolean => span.kind === "tool";
  const toolsAbove = nearestAbove(nodes, isTool);
  const rank = new Map(agents.map((agent, index) => [agent, index]));
  sweep(nodes.filter(isTool), agents, (agent, running) => {
    const above = toolsAbove.get(agent);
    const isBeside = (tool: SpanNode): boolean => {
      const caller = owners.get(tool);
      if (!caller || owners.get(caller) !== owners.get(agent)) return false;
      return (rank.get(caller) ?? 0) < (rank.get(agent) ?? 0);
    };
    const starter = above && owners.get(above) === owners.get(agent) ? above : running.findLast(isBeside);
    if (starter) starters.set(agent, starter);
  });
  return starters;
}

/** The last agent to start, if all the others that were running stand above it. */
function innermost(running: SpanNode[], roles: SpanRoles): SpanNode | undefined {
  const others = new Set(running);
  for (let agent = running.at(-1); agent && others.delete(agent);) agent = parentAgentOf(agent, roles);
  return others.size === 0 ? running.at(-1) : undefined;
}

// Keeps the search linear when thousands of spans overlap.
const MOST_RUNNING = 256;

/** Visits each inner node with the outer ones that were running for all its time. Both lists are in order. */
function sweep(outer: SpanNode[], inner: SpanNode[], visit: (node: SpanNode, running: SpanNode[]) => void): void {
  let open: SpanNode[] = [];
  let next = 0;
  for (const node of inner) {
    for (let started = outer[next]; started && started.start <= node.start; started = outer[++next]) open.push(started);
    open = open.filter(({ span }) => span.end >= node.start).slice(-MOST_RUNNING);
    visit(
      node,
      open.filter(({ span }) => encloses(span, node.span)),
    );
  }
}
