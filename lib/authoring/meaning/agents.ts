import { own } from "../../core/records/json.ts";
import { type Agent, type Policy, ratificationOf, type Rule } from "../../core/records/policy.ts";
import type { Scope } from "../../core/records/scope.ts";
import { mentions } from "./cel-implication.ts";
import { descendants, isName, type Node } from "../../core/policy/cel/syntax.ts";
import { counted, describeSection, without, type Change, type Direction, type Say, type Versions } from "./change.ts";
import { covers } from "../../core/policy/glob/glob.ts";
import { abilities, settingsChanged, scopeChanged } from "./roles.ts";
import { celConditionsOf } from "../../core/policy/rule.ts";

function conditionsOf(policy: Policy): Node[] {
  return Object.values(policy.rules ?? {})
    .flatMap(celConditionsOf)
    .map(([, { tree }]): Node => tree);
}

function rulesRead(name: "agent" | "role", policy: Policy): boolean {
  const reads = (tree: Node): boolean =>
    mentions(tree, [name]) || descendants(tree).some((node: Node): boolean => isName(node, name));
  return conditionsOf(policy).some(reads);
}

/** Others may delegate to an unlisted name and act under it, which matters if the rules treat names differently. */
function nameMatters(id: string, policy: Policy): boolean {
  const singlesOut = ({ agents, permit }: Rule): boolean =>
    agents !== undefined && covers("call", agents, id) === (permit !== undefined);
  return rulesRead("agent", policy) || rulesRead("role", policy) || Object.values(policy.rules ?? {}).some(singlesOut);
}

function scopeOf(policy: Policy, { role }: Agent): Scope {
  return own(policy.roles, role)?.scope ?? {};
}

function agentChanged(policies: Versions<Policy>, { before, after }: Versions<Agent>, id: string, say: Say): void {
  const who = `The agent ${id}`;
  if (before.role !== after.role) {
    const moves = `${who} moves from the role ${before.role} to ${after.role}.`;
    if (rulesRead("role", policies.after))
      say("unknown", `${moves} Some rules depend on the role, and may treat it differently.`, "role");
    else say("neutral", moves, "role");
    const scopes = { before: scopeOf(policies.before, before), after: scopeOf(policies.after, after) };
    scopeChanged(scopes, who, (direction: Direction, sentence: string): void => say(direction, sentence, "role"));
    const roles = { before: own(policies.before.roles, before.role), after: own(policies.after.roles, after.role) };
    settingsChanged(roles, who, (direction: Direction, sentence: string): void => say(direction, sentence, "role"));
  }
  if (!before.opensTasks && after.opensTasks) say("widens", `${who} may now open tasks itself.`, "opensTasks");
  if (before.opensTasks && !after.opensTasks) say("narrows", `${who} may no longer open tasks.`, "opensTasks");
  if (before.mode !== "observe" && after.mode === "observe")
    say("widens", `${who} is only observed: nothing that it does is stopped.`, "mode");
  if (before.mode === "observe" && after.mode !== "observe")
    say("narrows", `${who} is no longer only observed: the rules are enforced.`, "mode");
  for (const [field, noun] of [
    ["tokens", "token"],
    ["keys", "key"],
  ] as const) {
    const [gained, lost] = [without(after[field], before[field]).length, without(before[field], after[field]).length];
    if (gained > 0)
      say("widens", `${who} gets ${counted(gained, `new ${noun}`)}. Whoever holds one can act as it.`, field);
    if (lost > 0) say("narrows", `${who} loses ${counted(lost, noun)}.`, field);
  }
  if (before.team !== after.team) {
    const hasMembers = (team: string): boolean =>
      Object.values(policies.after.people ?? {}).some(({ teams }) => teams?.includes(team));
    if (before.team !== undefined) {
      const sentence = `${who} leaves the team ${before.team}. People limited to that team no longer see it, or its past steps.`;
      say(hasMembers(before.team) ? "narrows" : "neutral", sentence, "team");
    }
    if (after.team !== undefined) {
      const sentence = `${who} now belongs to the team ${after.team}. People limited to that team see it, and all its past steps.`;
      say(hasMembers(after.team) ? "widens" : "neutral", sentence, "team");
    }
  }
  if (before.owner === after.owner) return;
  // An owner's vote does not count for the agent's motions.
  const votes = (owner: string | undefined): boolean => own(policies.after.authorities, owner ?? "") !== undefined;
  if (before.owner !== undefined) {
    const freed = votes(before.owner) ? ", and can approve what it proposes" : "";
    say(freed ? "widens" : "neutral", `${before.owner} no longer answers for the agent ${id}${freed}.`, "owner");
  }
  if (after.owner !== undefined)
    say(votes(after.owner) ? "narrows" : "neutral", `${after.owner} now answers for the agent ${id}.`, "owner");
  const { roles, rules = {}, people } = policies.after;
  const ownersApprove = [own(roles, after.role), ...Object.values(rules)].some(
    (part: { ownerApproves?: boolean } | undefined): boolean => part?.ownerApproves === true,
  );
  if (ownersApprove && after.owner !== undefined)
    say("widens", `${after.owner} may approve what ${id} asks, where the policy lets an owner.`, "owner");
  if (own(people, before.owner ?? "")?.access === "approver" && !ratificationOf(policies.after).selfApproval)
    say("widens", `${before.owner} may now approve what ${id} asks, like any approver.`, "owner");
}

export function agentChanges(policies: Versions<Policy>): Change[] {
  const { before, after } = policies;
  return describeSection<Agent>(
    "agents",
    { before: before.agents, after: after.agents },
    {
      added: (agent: Agent, id: string, say: Say): void => {
        const opens = agent.opensTasks ? " It may open tasks itself." : "";
        const observed = agent.mode === "observe" ? " It is only observed: nothing that it does is stopped." : "";
        say(
          "widens",
          `The agent ${id} is added with the role ${agent.role}. It may ${abilities(scopeOf(after, agent))}.${opens}${observed}`,
        );
        if (agent.team !== undefined)
          say(
            "neutral",
            `The agent ${id} belongs to the team ${agent.team}, whose people see all steps under its id, earlier ones too.`,
            "team",
          );
      },
      removed: (_agent: Agent, id: string, say: Say): void => {
        say("narrows", `The agent ${id} is removed. Its credentials and grants stop working.`);
        if (nameMatters(id, after))
          say(
            "unknown",
            `Another agent could delegate to the name ${id} and act under it, and the rules treat some agents differently.`,
          );
      },
      changed: (agent: Versions<Agent>, id: string, say: Say): void => agentChanged(policies, agent, id, say),
    },
  );
}
