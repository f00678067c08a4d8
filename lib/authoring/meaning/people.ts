import { fingerprint, keyIdentity } from "../../core/crypto/keys.ts";
import { own } from "../../core/records/json.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import { ratificationOf, type Access, type Authority, type Person, type Policy } from "../../core/records/policy.ts";
import { spokenFingerprint } from "../spoken-fingerprint.ts";
import {
  counted,
  describeSection,
  ending,
  listed,
  sayingInto,
  spelled,
  without,
  type Change,
  type Direction,
  type Say,
  type Versions,
} from "./change.ts";

const REVIEWS = ["reveal masked content", "settle findings", "propose motions"];
/** Beside looking at the records. A test holds it against the dashboard's permissions. */
const MAY: Readonly<Record<Access, readonly string[]>> = {
  viewer: [],
  reviewer: REVIEWS,
  approver: [...REVIEWS, "approve exceptions"],
  auditor: ["export evidence"],
};

/** Always with the id: a name is free text, and a newcomer could take someone else's. */
function called(id: string, { name }: { name?: string }): string {
  return name === undefined || name === id ? id : `${name} (${id})`;
}

function renamed({ before, after }: Versions<{ name?: string }>, id: string, say: Say): void {
  if (before.name !== after.name) say("neutral", `${called(id, before)} is now shown as ${after.name ?? id}.`, "name");
}

function fingerprints(keys: readonly string[]): string {
  return listed(keys.map((key: string): string => spokenFingerprint(fingerprint(key))));
}

function sayFingerprints(keys: readonly string[], id: string, say: Say): void {
  if (keys.length === 0) return;
  const [noun, verb] = keys.length === 1 ? ["fingerprint", "starts"] : ["fingerprints", "start"];
  say("neutral", `The new ${noun} of ${id} ${verb} with ${fingerprints(keys)}.`, "keys");
}

/** The keys of the first list that the second lacks, however each is encoded. */
function keysBeyond(keys: readonly string[] = [], others: readonly string[] = []): string[] {
  const known = new Set(others.map(keyIdentity));
  return keys.filter((key: string): boolean => !known.has(keyIdentity(key)));
}

export function authorityChanges({ before, after }: Versions<Policy>): Change[] {
  return describeSection<Authority>(
    "authorities",
    { before: before.authorities, after: after.authorities },
    {
      added: (authority: Authority, id: string, say: Say): void => {
        say(
          "widens",
          `${called(id, authority)} becomes an authority, and can vote with ${counted(authority.keys.length, "key")}.`,
        );
        sayFingerprints(keysBeyond(authority.keys, own(before.people, id)?.keys), id, say);
      },
      removed: (authority: Authority, id: string, say: Say): void =>
        say("narrows", `${called(id, authority)} is no longer an authority, and cannot vote.`),
      changed: (versions: Versions<Authority>, id: string, say: Say): void => {
        const [old, next] = [versions.before.keys, versions.after.keys];
        const [gained, lost, who] = [keysBeyond(next, old), keysBeyond(old, next).length, called(id, versions.before)];
        if (gained.length > 0)
          say(
            "widens",
            `${who} gets ${counted(gained.length, "new key")}. Whoever holds one can vote as ${id}.`,
            "keys",
          );
        sayFingerprints(gained, id, say);
        if (lost > 0) say("narrows", `${counted(lost, "key")} of ${who} can no longer vote.`, "keys");
        renamed(versions, id, say);
      },
    },
  );
}

function abilitiesOf({ access }: Person): string {
  return listed(["look at the records", ...MAY[access]]);
}

function accessChanged({ before, after }: Versions<Person>, who: string, say: Say): void {
  if (before.access === after.access) return;
  const [gained, lost] = [
    without(MAY[after.access], MAY[before.access]),
    without(MAY[before.access], MAY[after.access]),
  ];
  const direction: Direction = gained.length === 0 ? "narrows" : lost.length === 0 ? "widens" : "both";
  const loses = lost.length > 0 ? ` They can no longer ${lost.join(", or ")}.` : "";
  say(
    direction,
    `${who} goes from ${before.access} to ${after.access}, and can ${abilitiesOf(after)}.${loses}`,
    "access",
  );
}

function endChanged({ before, after }: Versions<string | undefined>, who: string, say: Say): void {
  const [old, next] = [before, after].map((until?: string): number => (until ? Date.parse(until) : Infinity));
  if (before === after) return;
  if (after === undefined) return say("widens", `The access of ${who} no longer ends ${ending(before!)}.`, "until");
  const direction = next! < old! ? "narrows" : next! > old! ? "widens" : "neutral";
  const instead = before === undefined ? "" : `, instead of ${ending(before)}`;
  const sentence = `The access of ${who} ends ${ending(after)}${instead}. Their enrolled agents and standing approvals end with it.`;
  say(direction, sentence, "until");
}

function teamsChanged({ before, after }: Versions<string[] | undefined>, who: string, say: Say): void {
  if (before && !after) say("widens", `${who} is in no team any more, and so sees every agent.`, "teams");
  if (!before && after) {
    const theirs =
      after.length === 0 ? "" : ` and those of the ${after.length === 1 ? "team" : "teams"} ${listed(after)}`;
    say("narrows", `${who} sees only their own agents${theirs}.`, "teams");
  }
  if (!before || !after) return;
  for (const team of without(after, before))
    say("widens", `${who} joins the team ${team}, and sees its agents.`, "teams");
  for (const team of without(before, after))
    say("narrows", `${who} leaves the team ${team}, and no longer sees its agents.`, "teams");
}

function periodChanged({ before, after }: Versions<Person["period"]>, who: string, say: Say): void {
  if (before?.from === after?.from && before?.to === after?.to) return;
  if (!after)
    return say("widens", `${who} has no period any more, and so sees what was recorded at any time.`, "period");
  const reachesBeyond = (one: Person["period"], other: Person["period"]): boolean =>
    other !== undefined &&
    (!one || Date.parse(one.from) < Date.parse(other.from) || Date.parse(one.to) > Date.parse(other.to));
  const [gains, loses] = [reachesBeyond(after, before), reachesBeyond(before, after)];
  const direction = gains ? (loses ? "both" : "widens") : loses ? "narrows" : "neutral";
  say(direction, `${who} sees only a period that begins ${ending(after.from)} and ends ${ending(after.to)}.`, "period");
}

/** What a new entry and a changed one have in common. */
function detailsChanged({ before, after }: Versions<Partial<Person>>, id: string, policy: Policy, say: Say): void {
  const who = called(id, before);
  const [gained, lost] = [keysBeyond(after.keys, before.keys), keysBeyond(before.keys, after.keys)];
  if (gained.length > 0) {
    const sentence = `${who} gets ${counted(gained.length, "new key")}. Whoever holds one can sign in, answer requests and enrol laptops as ${id}, where the policy lets ${id} do so.`;
    say("widens", sentence, "keys");
  }
  sayFingerprints(gained, id, say);
  if (lost.length > 0)
    say("narrows", `${who} loses ${counted(lost.length, "key")}, and any session made with one.`, "keys");
  endChanged({ before: before.until, after: after.until }, who, say);
  // No limit holds for an authority.
  if (own(policy.authorities, id)) return;
  teamsChanged({ before: before.teams, after: after.teams }, who, say);
  periodChanged({ before: before.period, after: after.period }, who, say);
}

export function peopleChanges({ before, after }: Versions<Policy>): Change[] {
  return describeSection<Person>(
    "people",
    { before: before.people, after: after.people },
    {
      added: (person: Person, id: string, say: Say): void => {
        say("widens", `${called(id, person)} can sign in, and can ${abilitiesOf(person)}.`);
        // An authority who steps down brings their keys along.
        const keys = keysBeyond(person.keys, own(before.authorities, id)?.keys);
        // A newcomer's limits take nothing away.
        const sayOfNew: Say = (direction: Direction, ...rest: [string, ...string[]]): void =>
          say(direction === "narrows" && rest[1] !== "until" ? "neutral" : direction, ...rest);
        detailsChanged({ before: { name: person.name }, after: { ...person, keys } }, id, after, sayOfNew);
        if (person.access === "auditor" && !person.period)
          say("neutral", `${called(id, person)} has no period, and so can export what was recorded at any time.`);
      },
      removed: (person: Person, id: string, say: Say): void => {
        if (own(after.authorities, id))
          say("neutral", `${called(id, person)} is no longer listed as ${person.access}.`);
        else say("narrows", `${called(id, person)} loses access as ${person.access}.`);
      },
      changed: (versions: Versions<Person>, id: string, say: Say): void => {
        accessChanged(versions, called(id, versions.before), say);
        detailsChanged(versions, id, after, say);
        renamed(versions, id, say);
      },
    },
  );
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
