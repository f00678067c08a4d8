import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";

const MOST_AGENT_LANES = 8;
const OTHERS = "others";

export interface Lane {
  /** `user`, `memory`, `log`, `agent:NAME`, or `others` for the agents that find no room. */
  key: string;
  name: string;
  isAgent: boolean;
}

/** The user, then the agents as they first appear, then the stores that they write to. */
export function lanesOf(rows: readonly StepRow[]): Lane[] {
  const seen = new Set<string>();
  for (const { agent, peer, isHidden } of rows) if (!isHidden) seen.add(`agent:${agent}`).add(peer ?? `agent:${agent}`);
  const agents = [...seen].filter((key) => key.startsWith("agent:"));
  const shown = agents.length > MOST_AGENT_LANES ? agents.slice(0, MOST_AGENT_LANES - 1) : agents;
  const passive = (keys: string[]): Lane[] =>
    keys.filter((key) => seen.has(key)).map((key) => ({ key, name: key, isAgent: false }));
  return [
    ...passive(["user"]),
    ...shown.map((key) => ({ key, name: key.slice("agent:".length), isAgent: true })),
    ...(shown.length < agents.length
      ? [{ key: OTHERS, name: `${agents.length - shown.length} others`, isAgent: true }]
      : []),
    ...passive(["memory", "log"]),
  ];
}

export interface Drawing {
  /** Places among the lanes. */
  at: number;
  arrow?: { from: number; to: number; isStopped: boolean };
}

export function drawingOf({ agent, peer, type, verdict, enforced }: StepRow, lanes: readonly Lane[]): Drawing {
  const placeOf = (wanted: string): number => {
    const place = lanes.findIndex(({ key }) => key === wanted);
    return place >= 0 ? place : lanes.findIndex(({ key }) => key === OTHERS);
  };
  const at = placeOf(`agent:${agent}`);
  const other = peer === undefined ? -1 : placeOf(peer);
  if (other < 0 || other === at) return { at };
  const isInbound = type === "task" || type === "prompt" || type === "memory.read";
  const isStopped = enforced && (verdict === "block" || verdict === "escalate");
  return { at, arrow: { from: isInbound ? other : at, to: isInbound ? at : other, isStopped } };
}
