import type { Activity, Audience, ProjectContext } from "./directive.ts";
import { readEach, readList, whole, withoutDeterminers } from "./phrases.ts";
import { placeNamed, testsOf } from "./places.ts";
import { secretsNamed } from "./secrets.ts";
import { audiencesNamed, hostActivity, pathActivity, runActivity, toolActivities } from "./targets.ts";
import type { PathVerb } from "./tools.ts";
import { verbKindsOf, VERBS, type VerbKind } from "./verbs.ts";

const PATH_VERBS: Partial<Record<VerbKind, PathVerb[]>> = {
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
export function activitiesOf(phrase: string, project: ProjectContext): Activity[] | undefined {
  return readList(phrase, (member) => activityOf(withoutDeterminers(member), project));
}

function activityOf(phrase: string, project: ProjectContext): Activity[] | undefined {
  if (DESTRUCTIVE.test(phrase)) return [{ kind: "destroy" }];
  if (/^(?:deletions?|deleting)$/i.test(phrase)) return doneTo("delete", "anything", project);
  if (/^(?:internet|network) access$/i.test(phrase)) return doneTo("fetch", "internet", project);
  if (/^push(?:ing|es)?$/i.test(phrase)) return doneTo("run", "git push", project);
  const [, outward, verbs, objects] = VERB_FIRST.exec(phrase) ?? [];
  const [, subject, nouns] = NOUN_LAST.exec(phrase) ?? [];
  const read = (verbKinds: string | undefined, things: string | undefined): Activity[] | undefined => {
    if (verbKinds === undefined || things === undefined) return undefined;
    const found = readEach(verbKinds, verbKindsOf)?.map((verbKind) =>
      doneTo(verbKind, outward ? `${things} externally` : things, project),
    );
    return found?.every((activities) => activities !== undefined) ? found.flat() : undefined;
  };
  return read(verbs, objects) ?? read(nouns, subject) ?? toolActivities(phrase, project);
}

function doneTo(verbKind: VerbKind, objects: string, project: ProjectContext): Activity[] | undefined {
  if (verbKind === "disclose" || verbKind === "log" || verbKind === "commit")
    return disclosures(verbKind, objects, project);
  const paths = PATH_VERBS[verbKind];
  // "Outside A and B" is one area, and each member of the list must know that it is part of it.
  const [, lead = "", area = objects] =
    /^((?:\w+ )?(?:outside(?: of)?|other than|except(?: in| under)?) )(.+)$/i.exec(withoutDeterminers(objects)) ?? [];
  const found = readEach(area, (object): Activity[] | undefined => {
    const activity = paths
      ? onPathOrHost(verbKind, paths, lead + object, project)
      : otherwise(verbKind, object, project);
    if (paths || !lead) return activity && [activity];
    const isGeneral = /^(?:anything|hosts?|sites?|domains?|tools?|commands?|programs?) /i.test(lead);
    return isGeneral && activity?.kind === "reach" ? [{ ...activity, outside: true }] : undefined;
  });
  if (found && lead) return joined(found);
  return found ?? (verbKind === "write" ? disclosures("disclose", objects, project, true) : undefined);
}

function onPathOrHost(
  verbKind: VerbKind,
  verbs: PathVerb[],
  object: string,
  project: ProjectContext,
): Activity | undefined {
  const looksLikeHost = /^https?:|\.(?:com|org|net|io|dev|ai|co|gov|edu|internal)\/?$|^[^.]*$/i.test(object);
  const host = (verbKind === "access" || verbKind === "read") && looksLikeHost ? hostActivity(object) : undefined;
  return host ?? pathActivity(verbs, object, project);
}

function otherwise(verbKind: VerbKind, object: string, project: ProjectContext): Activity | undefined {
  if (verbKind === "fetch") return hostActivity(object);
  if (verbKind === "run")
    return runActivity(object, project) ?? (/^(?:internet|network)$/i.test(object) ? hostActivity(object) : undefined);
  return placeNamed(object, project)?.name === "tests" ? { kind: "bypass", tests: testsOf(project) } : undefined;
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
  verbKind: VerbKind,
  phrase: string,
  project: ProjectContext,
  needsAudience: boolean = false,
): Activity[] | undefined {
  const outward = OUTWARD.exec(phrase)?.[1];
  const [, things = phrase, listeners] = /^(.+?) (?:(?:to|with|in|into|on) (.+)|anywhere)$/i.exec(phrase) ?? [];
  if (needsAudience && listeners === undefined) return undefined;
  const implied: Audience[] = verbKind === "log" ? ["log", "files"] : verbKind === "commit" ? ["files"] : ["anyone"];
  const named = listeners === undefined ? implied : readEach(listeners, audiencesNamed);
  const audiences: Audience[] | undefined = outward !== undefined && verbKind === "disclose" ? ["outside"] : named;
  if (!audiences) return undefined;
  return readEach(outward ?? things, (thing): Activity[] | undefined => {
    // A label on files cannot see them being committed, or pasted from memory into themselves.
    const place =
      verbKind === "disclose"
        ? placeNamed(thing.replace(/^(?:contents? of|files in) (?:the )?/i, ""), project)
        : undefined;
    return (secretsNamed(thing) ?? (place && [place]))?.map((what) => ({ kind: "disclose", what, audiences }));
  });
}
