import { answerersOf, requirementOf } from "../../core/governance/answerers.ts";
import { covers } from "../../core/policy/glob/glob.ts";
import { own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import { AT_ONCE } from "./answerers.ts";
import { type Change, counted, listed, sayingInto, type Versions, without } from "./change.ts";

function enrols({ enrolment = {} }: Policy, id: string): boolean {
  return Object.values(enrolment).some(({ who }) => who === "everyone" || who.includes(id));
}

/** The teams that people are given and that no agent is in, which are most likely misspelt. */
export function emptyTeams(policy: Policy): { person: string; team: string }[] {
  const { people = {}, agents = {} } = policy;
  const staffed = new Set(Object.values(agents).map(({ team }) => team));
  // An enrolled agent is in its owner's teams. Its owner sees it anyway, so only a colleague's counts.
  const enrollers = new Map<string, Set<string>>();
  for (const [id, { teams = [] }] of Object.entries(people).filter(([id]) => enrols(policy, id))) {
    for (const team of teams) enrollers.set(team, (enrollers.get(team) ?? new Set<string>()).add(id));
  }
  return Object.entries(people).flatMap(([person, { teams = [] }]) =>
    [...new Set(teams)]
      .filter((team) => !staffed.has(team) && (enrollers.get(team)?.size ?? 0) <= Number(enrols(policy, person)))
      .map((team) => ({ person, team })),
  );
}

/** The agents that the same approvers see. Enrolled ones have no id yet. */
function askersOf(policy: Policy): Map<string, { teams: string[]; ids: (string | undefined)[] }> {
  const { agents = {}, people = {}, authorities = {} } = policy;
  const askers: ReturnType<typeof askersOf> = new Map();
  function add(teams: string[], id?: string): void {
    const name = teams.length === 0 ? "agents with no team" : `the agents of ${listed(teams.toSorted())}`;
    if (!askers.has(name)) askers.set(name, { teams, ids: [] });
    askers.get(name)!.ids.push(id);
  }
  for (const [id, { team }] of Object.entries(agents)) add(team === undefined ? [] : [team], id);
  for (const id of Object.keys({ ...authorities, ...people }))
    if (enrols(policy, id)) add(own(people, id)?.teams ?? []);
  return askers;
}

/** Requests that the policy has enough approvers for, though too few of those see the agent that asks. */
export function unseenRequests(policy: Policy): { path: string[]; sentence: string }[] {
  const { people = {}, rules = {} } = policy;
  if (!Object.values(people).some(({ access, teams }) => access === "approver" && teams)) return [];
  // Whom a rule names answers for every team.
  const counting = Object.keys(rules).filter((id) => rules[id]!.approvals !== undefined && !rules[id]!.approvers);
  const panel = { policy, owner: undefined, now: Date.parse(AT_ONCE) };
  const countOf = (teams?: string[]): number =>
    answerersOf({ approvals: 1, ownerApproves: false }, { ...panel, teams }).length;
  const all = countOf();
  return [...askersOf(policy)].flatMap(([whose, { teams, ids }]) => {
    const count = countOf(teams);
    return [undefined, ...counting].flatMap((rule) => {
      const { approvals, ownerApproves } = requirementOf({ code: "forbidden", rule }, policy);
      const needed = approvals - Number(ownerApproves);
      const bound = rule === undefined ? undefined : rules[rule]!.agents;
      const mayAsk = !bound || ids.some((id) => id !== undefined && covers("call", bound, id));
      if (count >= needed || all < needed || !mayAsk) return [];
      const what = rule === undefined ? "an exception" : `an exception to the rule ${rule}`;
      return {
        path: rule === undefined ? ["ratification", "exceptionQuorum"] : ["rules", rule, "approvals"],
        sentence: `Too few people can approve ${what} for ${whose}: it takes ${counted(approvals, "approval")}, and approvers answer only for their teams.`,
      };
    });
  });
}

function warningsOf(policy: Policy): Change[] {
  const misspelt = emptyTeams(policy).map(({ person, team }) => ({
    path: ["people", person, "teams"],
    sentence: `${person} has the team ${team}, but no agent in the policy does. Check its spelling.`,
  }));
  return [...misspelt, ...unseenRequests(policy)].map((warning) => ({ ...warning, direction: "neutral" }));
}

/** Those that the change brings about. They are true only of a whole policy. */
export function teamWarnings({ before, after }: Versions<Policy>): Change[] {
  const known = new Set(warningsOf(before).map(({ sentence }) => sentence));
  return warningsOf(after).filter(({ sentence }) => !known.has(sentence));
}

/** The ways of coming to see more that the changed entry itself does not show. */
export function sightChanges({ before, after }: Versions<Policy>): Change[] {
  const changes: Change[] = [];
  const people = Object.entries(after.people ?? {});
  const limited = new Map(
    people.flatMap(([id, { teams }]) => (teams && !own(after.authorities, id) ? [[id, teams]] : [])),
  );
  if (limited.size === 0) return changes;
  for (const [id, { teams }] of people) {
    const [was, say] = [own(before.people, id), sayingInto(changes, "people", id)];
    if (!was && !own(before.authorities, id)) {
      if (!teams && !own(after.authorities, id))
        say("neutral", `${id} has no teams, and so sees every agent.`, "teams");
      continue;
    }
    if (Object.keys(before.enrolment ?? {}).length === 0) continue;
    for (const team of without(teams, was?.teams)) {
      if (![...limited].some(([other, theirs]) => other !== id && theirs.includes(team))) continue;
      const sentence = `People limited to the team ${team} see the agents that ${id} has enrolled, and all their past steps.`;
      say("widens", sentence, "teams");
    }
  }
  for (const [id, { owner = "", team = "" }] of Object.entries(after.agents ?? {})) {
    if (owner === own(before.agents, id)?.owner || (limited.get(owner)?.includes(team) ?? true)) continue;
    const sentence = `${owner} sees the agent ${id} as its owner, and all its past steps.`;
    sayingInto(changes, "agents", id)("widens", sentence, "owner");
  }
  return changes;
}
