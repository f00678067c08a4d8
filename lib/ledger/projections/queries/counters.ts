import type { Ledger } from "../../ledger.ts";
import type { CounterRow, Period } from "../counters.ts";
import { countersInSight, rollupsInSight } from "./counters-in-sight.ts";
import { storable } from "../text.ts";
import { type Verdict, VERDICTS } from "../../../core/records/decision.ts";

export interface Counted {
  count: number;
  /** The latest record that was counted. */
  lastIndex: number;
  lastTime: string;
}

function storedCounters({ database }: Ledger, names: string[]): Promise<CounterRow[]> {
  return database.query<CounterRow>(
    `SELECT found.* FROM unnest($1::text[]) AS wanted(name),
     LATERAL (SELECT * FROM counters WHERE period = 'ever' AND start = 0 AND name = wanted.name LIMIT 1) AS found`,
    [names.map(storable)],
  );
}

/** Counts of all the steps in sight, such as `kind:step` or `verdict:block`. One never counted is absent. */
export async function totals(ledger: Ledger, names: string[]): Promise<Map<string, Counted>> {
  const rows = await (ledger.sight ? countersInSight : storedCounters)(ledger, names);
  return new Map(
    rows.map(({ name, count, last_index, last_time }) => [
      name,
      { count, lastIndex: last_index, lastTime: new Date(last_time).toISOString() },
    ]),
  );
}

/** How often each of the policy's rules has fired, and when last. One that never has is absent. */
export async function ruleActivity(ledger: Ledger, rules: string[]): Promise<Map<string, Counted>> {
  const names = rules.map((rule) => `rule:${rule}`);
  return new Map([...(await totals(ledger, names))].map(([name, counted]) => [name.slice("rule:".length), counted]));
}

export interface AgentActivity {
  steps: number;
  verdicts: Record<Verdict, number>;
  enforced: number;
  observed: number;
  realised: number;
  forks: number;
  /** Of its latest step. */
  lastIndex: number;
  lastSeen: string;
  lastEnforced: boolean;
}

/** What each agent has done. One that has taken no step is absent. */
export async function agentActivity(ledger: Ledger, agents: string[]): Promise<Map<string, AgentActivity>> {
  const parts = ["", ...[...VERDICTS, "enforced", "observed", "realised", "forks"].map((part) => `.${part}`)];
  const names = agents.flatMap((agent) => parts.map((part) => `agent${part}:${agent}`));
  const found = await totals(ledger, names);
  const activity = new Map<string, AgentActivity>();
  for (const agent of agents) {
    const all = found.get(`agent:${agent}`);
    if (!all) continue;
    const count = (part: string): number => found.get(`agent.${part}:${agent}`)?.count ?? 0;
    activity.set(agent, {
      steps: all.count,
      verdicts: { admit: count("admit"), redact: count("redact"), escalate: count("escalate"), block: count("block") },
      ...{
        enforced: count("enforced"),
        observed: count("observed"),
        realised: count("realised"),
        forks: count("forks"),
      },
      lastIndex: all.lastIndex,
      lastSeen: all.lastTime,
      lastEnforced: found.get(`agent.enforced:${agent}`)?.lastIndex === all.lastIndex,
    });
  }
  return activity;
}

/** The agents that have taken a step, listed or not, the rules that have fired, and so on. In order of id. */
export async function namesSeen(
  ledger: Ledger,
  kind: "agent" | "rule" | "label" | "project" | "person",
  limit = 500,
): Promise<string[]> {
  const seen: string[] = [];
  for (let after = `${kind}:`, most = limit; seen.length < limit; most *= 2) {
    const rows = await ledger.database.query<{ name: string }>(
      `SELECT name FROM counters WHERE period = 'ever' AND start = 0 AND name > $1 AND name < $2
       ORDER BY period, start, name LIMIT $3`,
      [after, `${kind};`, most],
    );
    const names = rows.map(({ name }) => name);
    const counted = ledger.sight && (await totals(ledger, names));
    for (const name of names) if (counted?.has(name) ?? true) seen.push(name.slice(kind.length + 1));
    if (names.length < most) break;
    after = names.at(-1)!;
  }
  return seen.slice(0, limit);
}

/**
 * Steps by hour or day of UTC, for the periods that start from `from` up to but not including `to`; empty ones are
 * absent. The names are `kind:step`, `verdict:V`, `outcome:O`, `drift:MODE`, `exposure:answer`, `exposure:internal`,
 * and for steps that failed `flow`, `prevented:CHANNEL` and `realised:CHANNEL`.
 */
export async function rollups(
  ledger: Ledger,
  period: Period,
  { from = 0, to = Number.MAX_SAFE_INTEGER }: { from?: number; to?: number } = {},
): Promise<{ start: number; counts: Record<string, number> }[]> {
  if (ledger.sight) return rollupsInSight(ledger, period, { from, to });
  return ledger.database.query(
    `SELECT start, json_object_agg(name, count) AS counts FROM counters
     WHERE period = $1 AND start >= $2 AND start < $3 GROUP BY start ORDER BY start`,
    [period, from, to],
  );
}
