// What the forms about people propose. The server checks the whole policy.
import { listed } from "../../lib/authoring/meaning/change.ts";
import { defined, type JsonObject, own } from "../../lib/core/records/json.ts";
import { type Access, type Person, type Policy, ratificationOf } from "../../lib/core/records/policy.ts";
import { nameOf } from "../../lib/services/people/names.ts";
import type { Amendment } from "../authority/changes.ts";
import { plural } from "../ui/format.ts";

export type Standing = Access | "authority";

/** A person as the forms hold them. An empty text is no value. */
export interface Details {
  name: string;
  access: Standing;
  until: string;
  /** Separated by commas or spaces. */
  teams: string;
  /** Their period, as the policy writes it: `to` is not included. */
  from: string;
  to: string;
}

/** One way to keep motions passable with an authority fewer. */
export interface Remedy {
  ratification: JsonObject;
  /** For the motion's title, so that no voter can miss it. */
  title: string;
  sentence: string;
}

function amendment(title: string, sections: Record<string, JsonObject | undefined>): Amendment {
  const written = Object.entries(sections).filter(([, entries]) => entries && Object.keys(entries).length > 0);
  return { kind: "amendment", title, patch: Object.fromEntries(written) as JsonObject };
}

/** What the form still lacks. `before` is the entry that it changes: an auditor without limits may stay one. */
export function lackOf({ access, from, to, until }: Details, before?: Details): string | undefined {
  if (access === "authority") return undefined;
  if ((from === "") !== (to === "")) return "Give both ends of the period.";
  if (Date.parse(to) <= Date.parse(from)) return "The period ends before it starts.";
  const isNewAuditor = access === "auditor" && before?.access !== "auditor";
  return isNewAuditor && (from === "" || until === "") ? "A new auditor needs a period and an end date." : undefined;
}

/** The members of a new entry. An authority has no end date, teams or period. */
export function membersOf({ name, access, until, teams, from, to }: Details): Omit<Person, "access" | "keys"> {
  const named = { name: name.trim() || undefined };
  if (access === "authority") return defined(named);
  const all = [...new Set(teams.split(/[\s,]+/).filter(Boolean))];
  const period = from && to ? { from, to } : undefined;
  return defined({ ...named, until: until || undefined, teams: all.length > 0 ? all : undefined, period });
}

function entryOf(details: Details, keys: string[]): JsonObject {
  const { access } = details;
  return { ...membersOf(details), ...(access !== "authority" && { access }), ...(keys.length > 0 && { keys }) };
}

export function addPerson(id: string, details: Details, key: string | undefined): Amendment {
  const section = details.access === "authority" ? "authorities" : "people";
  const entry = entryOf(details, key === undefined ? [] : [key]);
  return amendment(`Add ${details.name.trim() || id} as ${details.access}`, { [section]: { [id]: entry } });
}

/** Empty if the quorums can stay as they are. The first keeps the quorum, where any can. */
export function remediesFor(policy: Policy, leaver: string): Remedy[] {
  const left = Object.entries(policy.authorities ?? {}).filter(([id, { keys }]) => id !== leaver && keys.length > 0);
  if (!own(policy.authorities, leaver) || left.length === 0) return [];
  const { quorum, exceptionQuorum, selfApproval } = ratificationOf(policy);
  const most = selfApproval ? left.length : left.length - 1;
  const names = listed(left.map(([id]) => nameOf(policy, id)));
  const remedies: Remedy[] = [];
  if (quorum > most && quorum <= left.length) {
    remedies.push({
      ratification: { selfApproval: true },
      title: "turn on self-approval",
      sentence: `Keep the quorum at ${quorum}, and turn on self-approval. ${names} must sign every change, also their own.`,
    });
  }
  if (quorum > most && most > 0) {
    const signs = selfApproval
      ? `${names} can then change any rule alone.`
      : `A change then needs ${plural(most, "authority", "authorities")} besides its proposer.`;
    remedies.push({
      ratification: { quorum: most },
      title: `lower the quorum to ${most}`,
      sentence: `Lower the quorum from ${quorum} to ${most}. ${signs}`,
    });
  }
  const approvers = Object.entries(policy.people ?? {}).filter(
    ([id, { access, keys }]) => access === "approver" && keys?.length && !own(policy.authorities, id),
  );
  const answerers = left.length + approvers.length;
  if (exceptionQuorum <= answerers) return remedies;
  const title = `lower the exception quorum to ${answerers}`;
  const sentence = `An exception will need ${answerers} instead of ${exceptionQuorum}.`;
  return (remedies.length > 0 ? remedies : [undefined]).map((remedy) => ({
    ratification: { ...remedy?.ratification, exceptionQuorum: answerers },
    title: remedy ? `${remedy.title} and ${title}` : title,
    sentence: remedy ? `${remedy.sentence} ${sentence}` : sentence,
  }));
}

/** Where the policy names somebody. */
export interface Duties {
  agents: string[];
  rules: string[];
  /** Those of `rules` that would be left with too few approvers. */
  short: string[];
  roles: string[];
}

export function dutiesOf(policy: Policy, id: string): Duties {
  const rules = Object.entries(policy.rules ?? {}).filter(([, { approvers }]) => approvers?.includes(id));
  const { exceptionQuorum } = ratificationOf(policy);
  return {
    agents: Object.entries(policy.agents ?? {}).flatMap(([agent, { owner }]) => (owner === id ? [agent] : [])),
    rules: rules.map(([rule]) => rule),
    short: rules.flatMap(([rule, { approvers, approvals = exceptionQuorum }]) =>
      approvers!.length > approvals ? [] : [rule],
    ),
    roles: Object.entries(policy.enrolment ?? {}).flatMap(([role, { who }]) =>
      who !== "everyone" && who.includes(id) ? [role] : [],
    ),
  };
}

export interface Handover {
  /** Takes over their agents. With none, the agents have no owner. */
  owner?: string;
  /** Takes their place in each rule that would be short of approvers. */
  approver?: string;
  remedy?: Remedy;
}

function withRemedy(title: string, remedy: Remedy | undefined): string {
  return remedy ? `${title}, and ${remedy.title}` : title;
}

/** Undefined until a rule that needs one has a new approver. Dropping its list would let anybody approve. */
export function removePerson(policy: Policy, id: string, { owner, approver, remedy }: Handover): Amendment | undefined {
  const { agents, rules, short, roles } = dutiesOf(policy, id);
  if (short.length > 0 && !approver) return undefined;
  const others = (ids: readonly string[]): string[] => ids.filter((other) => other !== id);
  const each = (ids: string[], entry: (one: string) => JsonObject | null): JsonObject =>
    Object.fromEntries(ids.map((one) => [one, entry(one)]));
  return amendment(withRemedy(`Remove ${nameOf(policy, id)}`, remedy), {
    authorities: own(policy.authorities, id) && { [id]: null },
    people: own(policy.people, id) && { [id]: null },
    ratification: remedy?.ratification,
    agents: each(agents, () => ({ owner: owner || null })),
    rules: each(rules, (rule) => ({
      approvers: [...others(policy.rules![rule]!.approvers!), ...(short.includes(rule) ? [approver!] : [])],
    })),
    enrolment: each(roles, (role) => {
      const who = others(policy.enrolment![role]!.who as string[]);
      return who.length > 0 ? { who } : null;
    }),
  });
}

export function detailsOf(policy: Policy, id: string): Details {
  const [authority, person] = [own(policy.authorities, id), own(policy.people, id)];
  return {
    name: authority?.name ?? person?.name ?? "",
    access: authority ? "authority" : (person?.access ?? "viewer"),
    until: person?.until ?? "",
    teams: person?.teams?.join(", ") ?? "",
    from: person?.period?.from ?? "",
    to: person?.period?.to ?? "",
  };
}

/** A merge patch from one entry to another, of only the members that differ. */
function difference(before: JsonObject, after: JsonObject): JsonObject {
  const changed = Object.keys({ ...before, ...after }).filter(
    (member) => JSON.stringify(before[member]) !== JSON.stringify(after[member]),
  );
  return Object.fromEntries(changed.map((member) => [member, after[member] ?? null]));
}

function titleOf(name: string, patch: JsonObject): string {
  const only = Object.keys(patch).join();
  if (only === "access")
    return `Make ${name} ${/^[aeiou]/.test(String(patch.access)) ? "an" : "a"} ${String(patch.access)}`;
  if (only === "period") return `${patch.period === null ? "Lift" : "Set"} the period of ${name}`;
  if (only !== "until") return `Change the entry of ${name}`;
  return patch.until === null ? `Lift the end date of ${name}` : `End the access of ${name} on ${String(patch.until)}`;
}

/** Undefined while nothing differs, or a new authority has no key. Their keys move with them between the sections. */
export function changePerson(
  policy: Policy,
  id: string,
  { details, key, remedy }: { details: Details; key?: string; remedy?: Remedy },
): Amendment | undefined {
  const [before, name] = [detailsOf(policy, id), nameOf(policy, id)];
  const [authority, person] = [own(policy.authorities, id), own(policy.people, id)];
  const keys = [...(authority?.keys ?? []), ...(person?.keys ?? []), ...(key === undefined ? [] : [key])];
  if (authority && details.access !== "authority") {
    return amendment(withRemedy(`${name} steps down to ${details.access}`, remedy), {
      authorities: { [id]: null },
      people: { [id]: difference({ ...person }, entryOf(details, keys)) },
      ratification: remedy?.ratification,
    });
  }
  if (!authority && details.access === "authority") {
    if (keys.length === 0) return undefined;
    return amendment(`Make ${name} an authority`, {
      authorities: { [id]: entryOf(details, keys) },
      people: { [id]: null },
    });
  }
  const patch = difference(entryOf(before, []), entryOf(details, []));
  if (Object.keys(patch).length === 0) return undefined;
  return amendment(titleOf(name, patch), { [authority ? "authorities" : "people"]: { [id]: patch } });
}
