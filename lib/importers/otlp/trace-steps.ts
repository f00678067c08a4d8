import { defined } from "../../core/records/json.ts";
import type { Action, ObservedStep } from "../../core/records/step.ts";
import type { AgentSpan } from "./agent-span.ts";
import { type Call, findCalls } from "./calls.ts";
import { type SpanRoles, readSpanRoles } from "./span-roles.ts";
import { assignGrants, type Grant, TASK, type TraceContext, type KnownStep } from "./grants.ts";
import { buildTree, isRooted, type SpanNode } from "./tree.ts";

const MOST_CITED = 100;

/** Something that happened under a grant. Without an action, it is the grant's own beginning. */
interface TraceEvent {
  time: number;
  grant: Grant;
  step?: { id: string; action: Action };
}

/** The first and the last model span of each agent span; under `undefined`, those outside any. */
type Turns = Map<SpanNode | undefined, { first: SpanNode; last: SpanNode }>;

/**
 * The steps that one trace's spans add to what is known of it, in order. Their ids come from span ids.
 * None is a `finish`: OTLP never says that a trace is complete, and an ended trajectory would refuse a late span.
 */
export function traceSteps(spans: AgentSpan[], context: TraceContext): ObservedStep[] {
  const nodes = buildTree(spans);
  const roles = readSpanRoles(nodes);
  const grants = assignGrants(nodes, roles, context);
  const turns = turnsOf(roles);
  const under = (node: SpanNode, make: (grant: Grant) => TraceEvent[]): TraceEvent[] => {
    const grant = grants.get(node);
    return grant ? make(grant) : [];
  };
  const calls = findCalls(nodes, grants, context.known);
  const topLevel = roles.agents.filter((node) => !roles.owners.has(node) && !roles.starters.has(node));
  const speakers = topLevel.length > 0 ? roles.agents : [turns.get(undefined)?.last ?? []].flat();
  const lastWord = (topLevel.length > 0 ? topLevel : speakers).toSorted((a, b) => a.span.end - b.span.end).at(-1);
  const isTopLevel = new Set(topLevel.length > 0 ? topLevel : speakers);

  // The sort is stable, so events of one time keep this order: call, delegation, answer, result.
  const events = [
    ...calls.flatMap((call) => under(call.node, (grant) => callEvents(call, grant, context))),
    ...roles.agents.flatMap((node) => under(node, (grant) => [{ time: node.start, grant }])),
    ...speakers.flatMap((node) =>
      under(node, (grant) => {
        const content = node.span.content?.output ?? turns.get(node)?.last.span.content?.output;
        if (!content || (!isTopLevel.has(node) && grant.node !== node)) return [];
        const to = isTopLevel.has(node)
          ? node === lastWord && facesUser(node) && "user"
          : `agent:${grant.delegator?.agent}`;
        return [answerEvent(node, grant, { content, to })];
      }),
    ),
  ].sort((first, second) => first.time - second.time || rankOf(first) - rankOf(second));

  const steps = toSteps(events, context, (grant) => {
    const opening = openingOf(grant, roles, turns);
    return opening.type === "task" ? defined({ ...opening, subject: subjectAmong(nodes) }) : opening;
  });
  return context.cites ? citeResults(steps, context.known) : steps;
}

/** `nodes` have parents first, so the outermost span that names a user counts. */
function subjectAmong(nodes: SpanNode[]): AgentSpan["subject"] {
  const named = nodes.map(({ span }) => span).filter(({ subject }) => subject !== undefined);
  return (named.find(({ isSubjectStated }) => isSubjectStated) ?? named[0])?.subject;
}

function callEvents(
  { id, name, args, node, time, outcome }: Call,
  grant: Grant,
  { known }: TraceContext,
): TraceEvent[] {
  const earlier = known.get(id);
  // An outline has lost its arguments. If its call is no step yet, it was left out on purpose.
  if (!earlier && !node.span.content) return [];
  const actor = earlier ? { id: earlier.grant ?? TASK, agent: earlier.agent, depth: 0 } : grant;
  const events: TraceEvent[] = [{ time, grant: actor, step: { id, action: { type: "tool", name, args } } }];
  if (!outcome) return events;
  const action = defined<Action>({ type: "result", of: id, ok: outcome.ok, content: outcome.output });
  return [...events, { time: outcome.time, grant: actor, step: { id: `${id}.result`, action } }];
}

/** An answer whose hearer is unknown is kept as the result of its grant, which discloses nothing. */
function answerEvent(
  node: SpanNode,
  grant: Grant,
  { content, to }: { content: string; to: string | false },
): TraceEvent {
  const [id, time] = [`${node.span.id}.answer`, Math.max(node.span.end, node.start)];
  if (to && (to === "user" || grant.delegator))
    return { time, grant, step: { id, action: { type: "message", to, content } } };
  const action: Action = { type: "result", of: grant.id, ok: node.span.content?.ok ?? true, content };
  return { time, grant: grant.delegator ?? grant, step: { id, action } };
}

/** Under a missing parent there may be another agent, unless what has arrived is a whole request or workflow. */
function facesUser(node: SpanNode): boolean {
  const { kind, server } = node.top.span;
  return isRooted(node) || server || kind === "workflow" || (kind === "agent" && node.top !== node);
}

function rankOf({ step }: TraceEvent): number {
  return step ? ["tool", "", "message", "result"].indexOf(step.action.type) : 1;
}

function turnsOf({ work, owners }: SpanRoles): Turns {
  const turns: Turns = new Map();
  for (const node of work.filter(({ span }) => span.kind === "model")) {
    const { first, last } = turns.get(owners.get(node)) ?? { first: node, last: node };
    // A model span inside another is the same turn, and often has none of its text.
    const sameTurn = node.parent === last && last.span.content?.output !== undefined;
    turns.set(owners.get(node), { first, last: sameTurn ? last : node });
  }
  return turns;
}

/** The task or delegation that makes a grant. */
function openingOf({ agent, delegator, node }: Grant, { starters }: SpanRoles, turns: Turns): Action {
  const asked = node?.span.content?.input ?? turns.get(node)?.first.span.content?.input;
  if (!delegator) return { type: "task", goal: asked || "(The spans do not state the goal.)" };
  const prompt = node && starters.get(node)?.span.calls[0]?.args?.prompt;
  const content = node && (asked ?? (typeof prompt === "string" ? prompt : undefined));
  return defined<Action>({ type: "delegate", to: agent, content });
}

/** Puts each grant's opening before its first use, and leaves out what the ledger has. */
function toSteps(
  events: TraceEvent[],
  { trajectory, known }: TraceContext,
  opening: (grant: Grant) => Action,
): ObservedStep[] {
  const steps = new Map<string, ObservedStep>();
  const isNew = (id: string): boolean => !known.has(id) && !steps.has(id);

  function add({ time, grant, step }: TraceEvent): void {
    if (step && !isNew(step.id)) return;
    const stamp = time > 0 ? new Date(time / 1000).toISOString() : undefined;
    if (isNew(grant.id)) {
      const made = { id: grant.id, action: opening(grant) };
      if (grant.delegator) add({ time, grant: grant.delegator, step: made });
      else steps.set(grant.id, defined({ ...made, agent: grant.agent, trajectory, time: stamp }));
    }
    if (step) steps.set(step.id, defined({ ...step, agent: grant.agent, trajectory, grant: grant.id, time: stamp }));
  }

  events.forEach(add);
  return [...steps.values()];
}

/** Each step cites the latest results under its own grant. Another grant's may have been refused, and be no evidence. */
function citeResults(steps: ObservedStep[], known: ReadonlyMap<string, KnownStep>): ObservedStep[] {
  const results = new Map<string | undefined, string[]>();
  const note = (grant: string | undefined, id: string): void => {
    results.set(grant, [...(results.get(grant) ?? []), id].slice(-MOST_CITED));
  };
  for (const [id, { grant, isEvidence }] of known) if (isEvidence) note(grant, id);
  return steps.map((step) => {
    const evidence = results.get(step.grant);
    if (step.action.type !== "result") return evidence ? { ...step, evidence } : step;
    note(step.grant, step.id);
    return step;
  });
}
