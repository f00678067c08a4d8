import type { AgentSpan } from "./agent-span.ts";

export interface SpanNode {
  span: AgentSpan;
  parent?: SpanNode;
  children: SpanNode[];
  /** The highest ancestor that has arrived. It is the trace's root unless its span names a parent. */
  top: SpanNode;
  depth: number;
  /** The span's start, but never before its parent's: clocks differ between machines. */
  start: number;
}

/** Links one trace's spans and sorts them by start, parents first. Of two with one id, the first counts. */
export function buildTree(spans: AgentSpan[]): SpanNode[] {
  const nodes = new Map<string, SpanNode>();
  for (const span of spans) {
    if (nodes.has(span.id)) continue;
    const node = { span, children: [] as SpanNode[], depth: -1, start: span.start } as SpanNode;
    nodes.set(span.id, node);
  }
  const sorted = [...nodes.values()].sort(inOrder);
  for (const node of sorted) nodes.get(node.span.parent ?? "")?.children.push(node);
  for (const node of sorted) if (!nodes.has(node.span.parent ?? "")) descend(node);
  // What is left hangs from a loop of parents, which is cut at its earliest span.
  for (const node of sorted) if (node.depth < 0) descend(node);
  return sorted.sort(inOrder);
}

/** Has every ancestor of this span arrived? */
export function isRooted(node: SpanNode): boolean {
  return node.top.span.parent === undefined;
}

export function encloses(outer: AgentSpan, inner: AgentSpan): boolean {
  return outer.start <= inner.start && inner.end <= outer.end && outer.start < outer.end;
}

/** For each node, its nearest ancestor that passes the test. */
export function nearestAbove(nodes: SpanNode[], test: (node: SpanNode) => boolean): Map<SpanNode, SpanNode> {
  const nearest = new Map<SpanNode, SpanNode>();
  for (const node of nodes) {
    const found = node.parent && (test(node.parent) ? node.parent : nearest.get(node.parent));
    if (found) nearest.set(node, found);
  }
  return nearest;
}

/** The nodes with a descendant that passes the test. */
export function ancestorsOf(nodes: SpanNode[], test: (node: SpanNode) => boolean): Set<SpanNode> {
  const ancestors = new Set<SpanNode>();
  for (const node of nodes.toReversed()) {
    if (node.parent && (ancestors.has(node) || test(node))) ancestors.add(node.parent);
  }
  return ancestors;
}

function descend(top: SpanNode): void {
  Object.assign(top, { top, depth: 0 });
  const pending = [top];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    parent.children = parent.children.filter((child) => child.depth < 0);
    for (const child of parent.children) {
      Object.assign(child, { parent, top, depth: parent.depth + 1, start: Math.max(child.start, parent.start) });
      pending.push(child);
    }
  }
}

function inOrder(first: SpanNode, second: SpanNode): number {
  return first.start - second.start || first.depth - second.depth || (first.span.id < second.span.id ? -1 : 1);
}
