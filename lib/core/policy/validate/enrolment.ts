import { ENROLLED_ID, lifetimeOf } from "../../records/enrolment.ts";
import { own } from "../../records/json.ts";
import type { Policy } from "../../records/policy.ts";
import type { Semantics } from "../../records/semantics.ts";
import { problemAt, type Problem } from "./problem.ts";

/** Each renewal is a record that every server keeps in memory. */
const LEAST_LIFETIME_MS = 3_600_000;

interface Setting {
  amends: Policy;
  semantics: Semantics;
  isListed: (section: keyof Policy, name: string) => boolean;
}

export function enrolmentProblems(policy: Policy, { amends, semantics, isListed }: Setting): Problem[] {
  if (!semantics.enrolment) return problemAt(["enrolment"], policy.enrolment !== undefined && "needs semantics 2");
  const ofEntries = Object.entries(policy.enrolment ?? {}).flatMap(([role, entry]): Problem[] => [
    ...problemAt(["enrolment", role], !isListed("roles", role) && `there is no role named ${role}`),
    ...problemAt(["enrolment", role, "lifetime"], lifetimeOf(entry) < LEAST_LIFETIME_MS && "must be at least 1h"),
    ...(entry.who === "everyone" ? [] : entry.who).flatMap((id, at): Problem[] => {
      const isStranger = !isListed("authorities", id) && !isListed("people", id);
      const who = id.includes("@") ? "this" : id;
      const orRole = entry.who.length === 1 ? ", and with them this entry" : "";
      return problemAt(
        ["enrolment", role, "who", at],
        isStranger && `${who} is neither an authority nor one of the people; take them off the list${orRole}`,
      );
    }),
  ]);
  const ofAgents = Object.keys(policy.agents ?? {}).flatMap((id): Problem[] =>
    problemAt(
      ["agents", id],
      ENROLLED_ID.test(id) &&
        !own(amends.agents, id) &&
        "is the kind of id that the gate gives to enrolled agents, so the policy cannot list it",
    ),
  );
  return [...ofEntries, ...ofAgents];
}
