import type { JsonObject } from "../../core/records/json.ts";
import type { Grant, KnownStep } from "./grants.ts";
import type { ToolCall } from "./messages.ts";
import type { SpanNode } from "./tree.ts";

/** One occurrence of a tool call: a model asked for it, or a tool span ran it. */
interface Occurrence {
  id: string;
  node: SpanNode;
  call: ToolCall;
}

/** One tool call, however many spans show it. */
export interface Call {
  id: string;
  name: string;
  args: JsonObject;
  /** The span that ran it if there is one, else the one that asked. */
  node: SpanNode;
  time: number;
  outcome?: { ok: boolean; output?: string; time: number };
}

const MOST_CANDIDATES = 256;

/** Pairs what models asked for with what tool spans ran, so that each call is one step. */
export function findCalls(
  nodes: SpanNode[],
  grants: Map<SpanNode, Grant>,
  known: ReadonlyMap<string, KnownStep>,
): Call[] {
  const { asked, ran } = occurrencesOf(
    nodes.filter((node) => grants.has(node)),
    known,
  );
  const requests = pair(asked, ran);
  const paired = new Set(requests.values());
  const idOf = (run: Occurrence, request?: Occurrence): string =>
    request && known.has(request.id) && !known.has(run.id) ? request.id : run.id;
  const calls = ran.map((run): Call => {
    const request = requests.get(run);
    const { content, end } = run.node.span;
    const outcome = content && { ok: content.ok, output: content.output, time: Math.max(end, run.node.start) };
    const args = run.call.args ?? request?.call.args ?? {};
    return { id: idOf(run, request), name: run.call.name, args, node: run.node, time: run.node.start, outcome };
  });

  const responses = responsesOf(nodes);
  const handoffs = handoffNames(nodes);
  for (const { id, node, call } of asked.filter((request) => !paired.has(request))) {
    if (handoffs.has(simplified(call.name))) continue;
    const time = node.span.kind === "model" ? Math.max(node.span.end, node.start) : node.start;
    const outcome = responses.get(call.id ?? "")?.find((response) => response.time >= time);
    calls.push({ id, name: call.name, args: call.args ?? {}, node, time, outcome });
  }
  return calls;
}

/** Two instrumentations may both record one call. It then has one id in two spans that overlap. */
function occurrencesOf(
  nodes: SpanNode[],
  known: ReadonlyMap<string, KnownStep>,
): Record<"asked" | "ran", Occurrence[]> {
  const found: Record<"asked" | "ran", Occurrence[]> = { asked: [], ran: [] };
  const last = new Map<string, Occurrence>();
  for (const node of nodes) {
    const side = node.span.kind === "tool" ? "ran" : "asked";
    for (const [index, call] of node.span.calls.entries()) {
      const occurrence = { id: side === "ran" ? node.span.id : `${node.span.id}.${index}`, node, call };
      const key = `${side} ${call.name} ${call.id}`;
      const twin = call.id === undefined ? undefined : last.get(key);
      const overlaps = twin && twin.node !== node && (twin.node === node.parent || node.start < twin.node.span.end);
      if (twin && overlaps && !argumentsDiffer(twin.call, call)) {
        if (known.has(occurrence.id)) twin.id = occurrence.id;
        continue;
      }
      last.set(key, occurrence);
      found[side].push(occurrence);
    }
  }
  return found;
}

/** By id where both have one, then by arguments, then by name alone. Tools may fill in defaults. */
function pair(asked: Occurrence[], ran: Occurrence[]): Map<Occurrence, Occurrence> {
  const requests = new Map<Occurrence, Occurrence>();
  const taken = new Set<Occurrence>();
  const keys: ((call: ToolCall) => string | undefined)[] = [
    ({ id }): string | undefined => id,
    ({ name, digest }): string | undefined => digest && `${name} ${digest}`,
    ({ name }): string | undefined => name,
  ];
  for (const keyOf of keys) {
    const waiting = groupBy(
      asked.filter((request) => !taken.has(request)).map((request) => [keyOf(request.call), request]),
    );
    for (const run of ran.filter((occurrence) => !requests.has(occurrence))) {
      const queue = waiting.get(keyOf(run.call)) ?? [];
      const index = queue.slice(0, MOST_CANDIDATES).findIndex((request) => mayPair(request, run));
      const [request] = index < 0 ? [] : queue.splice(index, 1);
      if (!request) continue;
      requests.set(run, request);
      taken.add(request);
    }
  }
  return requests;
}

function mayPair(request: Occurrence, run: Occurrence): boolean {
  const [asked, ran] = [request.call, run.call];
  if (asked.id && ran.id) return asked.id === ran.id && (asked.name === ran.name || !argumentsDiffer(asked, ran));
  // A judged call must not stand for one with other arguments, which would then go unjudged.
  if (argumentsDiffer(asked, ran) && !(asked.args && ran.args)) return false;
  return request.node.start <= run.node.start;
}

function argumentsDiffer(first: ToolCall, second: ToolCall): boolean {
  return Boolean(first.digest && second.digest) && first.digest !== second.digest;
}

/** Without a tool span, a call's result shows only in the model's next request. */
function responsesOf(nodes: SpanNode[]): Map<string | undefined, NonNullable<Call["outcome"]>[]> {
  return groupBy(
    nodes.flatMap(({ span, start }) =>
      (span.content?.responses ?? []).map(([id, output]): [string, NonNullable<Call["outcome"]>] => [
        id,
        { ok: true, output, time: start },
      ]),
    ),
  );
}

/** A model hands over by calling `transfer_to_AGENT`. That is the agent's delegation, and no tool. */
function handoffNames(nodes: SpanNode[]): Set<string> {
  const agents = nodes.filter(({ span }) => (span.kind === "agent" || span.kind === "handoff") && span.agent);
  return new Set(agents.map(({ span }) => simplified(`transfer_to_${span.agent}`)));
}

function simplified(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "");
}

function groupBy<Item>(entries: [string | undefined, Item][]): Map<string | undefined, Item[]> {
  const groups = new Map<string | undefined, Item[]>();
  for (const [key, item] of entries) {
    if (key === undefined) continue;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return groups;
}
