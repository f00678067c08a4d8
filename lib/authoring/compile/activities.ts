import type { Activity, Audience, Surroundings } from "./directive.ts";
import { readEach, readList, whole, withoutDeterminers } from "./phrases.ts";
import { placeNamed, testsOf } from "./places.ts";
import { secretsNamed } from "./secrets.ts";
import { audiencesNamed, hostActivity, pathActivity, runActivity, toolActivities } from "./targets.ts";
import type { PathVerb } from "./tools.ts";
import { deedsOf, VERBS, type Deed } from "./verbs.ts";

const PATH_VERBS: Partial<Record<Deed, PathVerb[]>> = {
  delete: ["delete"],
  change: ["write", "delete"],
  write: ["write", "delete"],
  read: ["read"],
  access: ["read", "write", "delete"],
};
const VERB_FIRST = whole(`(external |public )?(${VERBS})(?: (?:of|to|from))? (.+)`);
const NOUN_LAST = whole(`(.+?) (${VERBS})`);
const DESTRUCTIVE = whole(
  "(?:(?:run(?:ning)?|execut(?:e|ing)|us(?:e|ing)|perform|take|do) )?(?:(?:a|any|every) )?(?:(?:destructive|irreversible) (?:shell )?(?:commands?|operations?|actions?)|anything destructive)",
);
const OUTWARD = whole(
  "(.+) (?:externally|publicly|online|(?:outside|out)(?: of)? (?:the|this|our) (?:company|organi[sz]ation|repo|repository|workspace|machine))",
);

/** Reads what is done, as a verb phrase ("delete tests") or a noun phrase ("test deletion"), or a list of them. */
export function activitiesOf(phrase: string, surroundings: Surroundings): Activity[] | undefined {
  return readList(phrase, (member) => activityOf(withoutDeterminers(member), surroundings));
}

function activityOf(phrase: string, surroundings: Surroundings): Activity[] | undefined {
  if (DESTRUCTIVE.test(phrase)) return [{ kind: "destroy" }];
  if (/^(?:deletions?|deleting)$/i.test(phrase)) return doneTo("delete", "anything", surroundings);
  if (/^(?:internet|network) access$/i.test(phrase)) return doneTo("fetch", "internet", surroundings);
  if (/^push(?:ing|es)?$/i.test(phrase)) return doneTo("run", "git push", surroundings);
  const [, outward, verbs, objects] = VERB_FIRST.exec(phrase) ?? [];
  const [, subject, nouns] = NOUN_LAST.exec(phrase) ?? [];
  const read = (deeds: string | undefined, things: string | undefined): Activity[] | undefined => {
    if (deeds === undefined || things === undefined) return undefined;
    const found = readEach(deeds, deedsOf)?.map((deed) =>
      doneTo(deed, outward ? `${things} externally` : things, surroundings),
    );
    return found?.every((activities) => activities !== undefined) ? found.flat() : undefined;
  };
  return read(verbs, objects) ?? read(nouns, subject) ?? toolActivities(phrase, surroundings);
}

function doneTo(deed: Deed, objects: string, surroundings: Surroundings): Activity[] | undefined {
  if (deed === "disclose" || deed === "log" || deed === "commit") return disclosures(deed, objects, surroundings);
  const paths = PATH_VERBS[deed];
  // "Outside A and B" is one area, and each member of the list must know that it is part of it.
  const [, lead = "", area = objects] =
    /^((?:\w+ )?(?:outside(?: of)?|other than|except(?: in| under)?) )(.+)$/i.exec(withoutDeterminers(objects)) ?? [];
  const found = readEach(area, (object): Activity[] | undefined => {
    const activity = paths
      ? onPathOrHost(deed, paths, lead + object, surroundings)
      : otherwise(deed, object, surroundings);
    if (paths || !lead) return activity && [activity];
    const isGeneral = /^(?:anything|hosts?|sites?|domains?|tools?|commands?|programs?) /i.test(lead);
    return isGeneral && activity?.kind === "reach" ? [{ ...activity, outside: true }] : undefined;
  });
  if (found && lead) return joined(found);
  return found ?? (deed === "write" ? disclosures("disclose", objects, surroundings, true) : undefined);
}

function onPathOrHost(deed: Deed, verbs: PathVerb[], object: string, surroundings: Surroundings): Activity | undefined {
  const looksLikeHost = /^https?:|\.(?:com|org|net|io|dev|ai|co|gov|edu|internal)\/?$|^[^.]*$/i.test(object);
  const host = (deed === "access" || deed === "read") && looksLikeHost ? hostActivity(object) : undefined;
  return host ?? pathActivity(verbs, object, surroundings);
}

function otherwise(deed: Deed, object: string, surroundings: Surroundings): Activity | undefined {
  if (deed === "fetch") return hostActivity(object);
  if (deed === "run")
    return (
      runActivity(object, surroundings) ?? (/^(?:internet|network)$/i.test(object) ? hostActivity(object) : undefined)
    );
  return placeNamed(object, surroundings)?.name === "tests"
    ? { kind: "bypass", tests: testsOf(surroundings) }
    : undefined;
}

function joined(activities: Activity[]): Activity[] | undefined {
  const [first] = activities;
  if (first?.kind !== "reach") return activities.length === 1 ? activities : undefined;
  const targets = activities.flatMap((one) =>
    one.kind === "reach" && one.verbs[0] === first.verbs[0] ? [one.target] : [],
  );
  if (targets.length < activities.length) return undefined;
  const note = targets.flatMap((target) => target.note ?? []).join(" ") || undefined;
  return [
    { ...first, target: { name: first.target.name, patterns: targets.flatMap(({ patterns }) => patterns), note } },
  ];
}

function disclosures(
  deed: Deed,
  phrase: string,
  surroundings: Surroundings,
  needsAudience: boolean = false,
): Activity[] | undefined {
  const outward = OUTWARD.exec(phrase)?.[1];
  const [, things = phrase, listeners] = /^(.+?) (?:(?:to|with|in|into|on) (.+)|anywhere)$/i.exec(phrase) ?? [];
  if (needsAudience && listeners === undefined) return undefined;
  const implied: Audience[] = deed === "log" ? ["log", "files"] : deed === "commit" ? ["files"] : ["anyone"];
  const named = listeners === undefined ? implied : readEach(listeners, audiencesNamed);
  const audiences: Audience[] | undefined = outward !== undefined && deed === "disclose" ? ["outside"] : named;
  if (!audiences) return undefined;
  return readEach(outward ?? things, (thing): Activity[] | undefined => {
    // A label on files cannot see them being committed, or pasted from memory into themselves.
    const place =
      deed === "disclose"
        ? placeNamed(thing.replace(/^(?:contents? of|files in) (?:the )?/i, ""), surroundings)
        : undefined;
    return (secretsNamed(thing) ?? (place && [place]))?.map((what) => ({ kind: "disclose", what, audiences }));
  });
}
