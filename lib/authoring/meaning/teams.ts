import type { Policy } from "../../core/records/policy.ts";
import type { Change, Versions } from "./change.ts";

/** The teams that people are given and that no agent is in, which are most likely misspelt. */
export function emptyTeams({ people = {}, agents = {}, enrolment = {} }: Policy): { person: string; team: string }[] {
  const staffed = new Set(Object.values(agents).map(({ team }) => team));
  const enrols = (id: string): boolean =>
    Object.values(enrolment).some(({ who }) => who === "everyone" || who.includes(id));
  // An enrolled agent is in its owner's teams. Its owner sees it anyway, so only a colleague's counts.
  const enrollers = new Map<string, Set<string>>();
  for (const [id, { teams = [] }] of Object.entries(people).filter(([id]) => enrols(id))) {
    for (const team of teams) enrollers.set(team, (enrollers.get(team) ?? new Set<string>()).add(id));
  }
  return Object.entries(people).flatMap(([person, { teams = [] }]) =>
    [...new Set(teams)]
      .filter((team) => !staffed.has(team) && (enrollers.get(team)?.size ?? 0) <= Number(enrols(person)))
      .map((team) => ({ person, team })),
  );
}

export function emptyTeamChanges({ before, after }: Versions<Policy>): Change[] {
  const known = new Set(emptyTeams(before).map(({ person, team }) => `${person} ${team}`));
  return emptyTeams(after)
    .filter(({ person, team }) => !known.has(`${person} ${team}`))
    .map(({ person, team }) => ({
      path: ["people", person, "teams"],
      sentence: `${person} has the team ${team}, but no agent in the policy does. Check its spelling.`,
      direction: "neutral",
    }));
}
