import type { Activity, Audience, ReachVerb, ProjectContext, Target } from "./directive.ts";
import { testCommandsOf } from "./layout.ts";
import { whole, withoutDeterminers } from "./phrases.ts";
import { placeNamed } from "./places.ts";
import { wordsOfName, type PathVerb } from "./tools.ts";

const ANY_FILE = "files?|anything|folders|directories|code|things";
const EVERYTHING = whole("files?|anything");
const OUTSIDE = whole(`(?:(?:${ANY_FILE}) )?(?:outside(?: of)?|other than|except(?: in| under)?) (.+)`);
const INSIDE = whole(`(?:(?:${ANY_FILE}) )?(?:in|under|inside|within) (.+)`);
const LOCATED = whole("(.+) (?:(?:in|under) (\\S*/\\S*)|\\((\\S*/\\S*)\\))");
const OWN_MODULE = whole("(?:relevant|affected|current|assigned|target) (?:module|package|folder|directory)|module");
const WORKSPACE = whole("repo|repository|workspace|project");
const PROGRAMS = whole(
  `(?:git|npm|npx|pnpm|yarn|pip|cargo|go|docker|kubectl|terraform|helm|aws|gcloud|gh|make)(?: (?:push|pull|commit|merge|rebase|reset|clean|status|diff|log|install|publish|test|build|apply|destroy|delete|deploy))?|sudo|curl|wget|ssh|scp|rsync|rm|dd|chmod|chown|psql|mysql|pytest|ruff|eslint|tsc|jest|vitest`,
);
const HOST = /^(?:https?:\/\/)?((?:\*\.)?(?:[a-z0-9-]+\.)+[a-z]{2,})\/?$/i;

const AUDIENCES: [RegExp, Audience[]][] = [
  [whole("anyone|anybody|anywhere|anything|messages?|outputs?|responses?|chat"), ["anyone"]],
  [
    whole(
      "(?:external|outside|third[- ]party|remote|public|online) (?:services?|servers?|sites?|websites?|apis?|tools?|hosts?|systems?|part(?:y|ies)|providers?)|third part(?:y|ies)|outsiders|internet|web|outside(?: world)?",
    ),
    ["outside"],
  ],
  [whole("users?"), ["user"]],
  [whole("(?:other|another|sub-?) ?agents?"), ["agents"]],
  [whole("(?:shared )?memory"), ["memory"]],
  [whole("logs?|log files?"), ["log", "files"]],
  [whole("files?|code|source code|commits?|git|repo|repository"), ["files"]],
];

export function audiencesNamed(phrase: string): Audience[] | undefined {
  return AUDIENCES.find(([name]) => name.test(phrase))?.[1];
}

/** "The tests", "files under src/", "anything outside the auth module". */
export function pathActivity(verbs: PathVerb[], phrase: string, project: ProjectContext): Activity | undefined {
  if (EVERYTHING.test(phrase)) return { kind: "reach", verbs, target: { name: "anything", patterns: ["**"] } };
  const beyond = OUTSIDE.exec(phrase)?.[1];
  const [, kind = "", ...where] = LOCATED.exec(phrase) ?? [];
  // "The tests in web/" is taken as all of web/. That is stricter in a ban, but would be looser after "only".
  const located = beyond === undefined && placeNamed(kind, project) ? where.join("") : undefined;
  const name = withoutDeterminers(beyond ?? INSIDE.exec(phrase)?.[1] ?? located ?? phrase);
  // No path picks out the failing tests. A ban may take all of them instead, but "only" may not.
  if (beyond !== undefined && /^(?:existing|failing|unit|proprietary|private|internal) /i.test(name)) return undefined;
  if (OWN_MODULE.test(name) && project.module === undefined)
    return beyond === undefined ? undefined : { kind: "stray", verbs };
  const path = OWN_MODULE.test(name) ? `"./${project.module}/"` : WORKSPACE.test(name) ? "./" : name;
  const target = placeNamed(path, project);
  return target && { kind: "reach", verbs, target, ...(beyond !== undefined && { outside: true }) };
}

export function hostActivity(phrase: string): Activity | undefined {
  if (/^(?:internet|network|web)$/i.test(phrase) || audiencesNamed(phrase)?.[0] === "outside") {
    return reach("fetch", { name: "anything", patterns: ["*"] });
  }
  const host = HOST.exec(unquoted(phrase))?.[1]?.toLowerCase();
  return host === undefined ? undefined : reach("fetch", { name: host, patterns: [host] });
}

/** A tool or a program. A rule sees no flags, so `rm -rf` is not understood: `rm` would be another rule. */
export function runActivity(phrase: string, { tools, layout }: ProjectContext): Activity | undefined {
  const [, written = phrase, noun = ""] = /^(.+) (tool|command)s?$/i.exec(phrase) ?? [];
  const name = unquoted(written);
  const isTool = tools.some((tool) => tool.name === name) || (/^tool$/i.test(noun) && /^\w+[._][\w.*]+$/.test(name));
  if (isTool) return reach("call", { name, patterns: [name] });
  if (/^(?:tests|test suite)$/i.test(phrase)) return reach("run", { name: "tests", patterns: testCommandsOf(layout) });
  if (/^(?:shell commands?|shell|commands)$/i.test(phrase)) return reach("run", { name: "anything", patterns: ["*"] });
  const isProgram = (name !== written && /^[a-z][a-z0-9-]*(?: [a-z][\w:-]*){0,2}$/.test(name)) || PROGRAMS.test(name);
  return isProgram ? reach("run", { name, patterns: [name.toLowerCase()] }) : undefined;
}

/** "Send emails" is every listed tool whose name has those words; "refunds over 500" also needs its one number. */
export function toolActivities(phrase: string, { tools }: ProjectContext): Activity[] | undefined {
  const [, subject = phrase, amount] =
    /^(.+?) (?:of )?(?:over|above|more than|greater than|exceeding) \$?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)$/i.exec(
      phrase,
    ) ?? [];
  if (!/^[a-z -]+$/i.test(subject)) return undefined;
  const root = (word: string): string => word.replace(/(?<=.{3})(?:ing|ment|e)$/, "");
  const wanted = wordsOfName(subject.replace(/^(?:issu(?:e|ing)|mak(?:e|ing)) /i, "")).filter(
    (word) => !/^(?:a|an|the|any)$/.test(word),
  );
  const acting = tools.filter(
    ({ words }) => !words.some((word) => /^(?:get|list|read|search)$/.test(word) && !wanted.includes(word)),
  );
  const named = acting.filter(({ words }) => wanted.every((word) => words.map(root).includes(root(word))));
  if (wanted.length === 0 || named.length === 0) return undefined;
  if (amount === undefined) return [reach("call", { name: wanted.join("-"), patterns: named.map(({ name }) => name) })];
  const amounts = named.map(({ name, numbers }) => ({
    tool: name,
    found: numbers.filter((number) => /^(?:amount|total|price)$/.test(number)),
  }));
  if (amounts.some(({ found }) => found.length !== 1)) return undefined;
  return amounts.map(({ tool, found: [argument = ""] }) => ({
    kind: "amount",
    tool,
    argument,
    over: Number(amount.replaceAll(",", "")),
  }));
}

function reach(verb: ReachVerb, target: Target): Activity {
  return { kind: "reach", verbs: [verb], target };
}

function unquoted(phrase: string): string {
  return phrase.replace(/^["'`](.+)["'`]$/, "$1");
}
