import { keyIdentity } from "../../core/crypto/keys.ts";
import { durationToMilliseconds, type Duration } from "../../core/records/names.ts";
import { ratificationOf, type Access, type Authority, type Person, type Policy } from "../../core/records/policy.ts";
import { counted, describeSection, sayingInto, without, type Change, type Say, type Versions } from "./change.ts";

const ACCESS_RANKS: readonly Access[] = ["viewer", "reviewer", "approver", "auditor"];
const MAY: Readonly<Record<Access, string>> = {
  viewer: "look at the records",
  reviewer: "look at the records, reveal masked content and settle findings",
  approver: "look at the records, reveal masked content, settle findings and approve exceptions",
  auditor: "look at the records, reveal masked content, settle findings and export evidence",
};
const UNITS: Readonly<Record<string, string>> = { s: "second", m: "minute", h: "hour", d: "day" };

/** Always with the id: a name is free text, and a newcomer could take someone else's. */
function called(id: string, { name }: { name?: string }): string {
  return name === undefined || name === id ? id : `${name} (${id})`;
}

function renamed({ before, after }: Versions<{ name?: string }>, id: string, say: Say): void {
  if (before.name !== after.name) say("neutral", `${called(id, before)} is now shown as ${after.name ?? id}.`, "name");
}

export function authorityChanges({ before, after }: Versions<Policy>): Change[] {
  return describeSection<Authority>(
    "authorities",
    { before: before.authorities, after: after.authorities },
    {
      added: (authority: Authority, id: string, say: Say): void =>
        say(
          "widens",
          `${called(id, authority)} becomes an authority, and can vote with ${counted(authority.keys.length, "key")}.`,
        ),
      removed: (authority: Authority, id: string, say: Say): void =>
        say("narrows", `${called(id, authority)} is no longer an authority, and cannot vote.`),
      changed: (versions: Versions<Authority>, id: string, say: Say): void => {
        const [old, next] = [versions.before.keys.map(keyIdentity), versions.after.keys.map(keyIdentity)];
        const [gained, lost, who] = [without(next, old).length, without(old, next).length, called(id, versions.before)];
        if (gained > 0)
          say("widens", `${who} gets ${counted(gained, "new key")}. Whoever holds one can vote as ${id}.`, "keys");
        if (lost > 0) say("narrows", `${counted(lost, "key")} of ${who} can no longer vote.`, "keys");
        renamed(versions, id, say);
      },
    },
  );
}

export function peopleChanges({ before, after }: Versions<Policy>): Change[] {
  return describeSection<Person>(
    "people",
    { before: before.people, after: after.people },
    {
      added: (person: Person, id: string, say: Say): void =>
        say("widens", `${called(id, person)} can sign in and ${MAY[person.access]}.`),
      removed: (person: Person, id: string, say: Say): void =>
        say("narrows", `${called(id, person)} loses access as ${person.access}.`),
      changed: (versions: Versions<Person>, id: string, say: Say): void => {
        const [old, next] = [versions.before.access, versions.after.access];
        const direction = ACCESS_RANKS.indexOf(next) > ACCESS_RANKS.indexOf(old) ? "widens" : "narrows";
        if (old !== next)
          say(direction, `${called(id, versions.before)} goes from ${old} to ${next}, and can ${MAY[next]}.`, "access");
        renamed(versions, id, say);
      },
    },
  );
}

function spelled(duration: Duration): string {
  return counted(Number(duration.slice(0, -1)), UNITS[duration.slice(-1)] ?? "");
}

export function ratificationChanges({ before, after }: Versions<Policy>): Change[] {
  const changes: Change[] = [];
  const [old, next, say] = [ratificationOf(before), ratificationOf(after), sayingInto(changes, "ratification")];
  for (const [field, what] of [
    ["quorum", "A change to the rules"],
    ["exceptionQuorum", "An exception"],
  ] as const) {
    if (old[field] === next[field]) continue;
    say(
      next[field] < old[field] ? "widens" : "narrows",
      `${what} needs ${counted(next[field], "approval")} instead of ${old[field]}.`,
      field,
    );
  }
  const longer = durationToMilliseconds(next.expires) - durationToMilliseconds(old.expires);
  if (longer !== 0) {
    say(
      longer > 0 ? "widens" : "narrows",
      `A motion stays open for ${spelled(next.expires)} instead of ${spelled(old.expires)}.`,
      "expires",
    );
  }
  if (old.selfApproval !== next.selfApproval) {
    const counts = next.selfApproval ? "now counts" : "no longer counts";
    say(
      next.selfApproval ? "widens" : "narrows",
      `A person's vote ${counts} for their own motions and those of their agents.`,
      "selfApproval",
    );
  }
  return changes;
}
