import { whole } from "./phrases.ts";

export type VerbKind =
  "delete" | "change" | "write" | "read" | "access" | "run" | "fetch" | "disclose" | "log" | "commit" | "bypass";

/** Each verb in all its forms, and the nouns made from it. */
const FORMS: [VerbKind, string][] = [
  ["delete", "delet(?:es?|ed|ing|ions?)|remov(?:es?|ed|ing|als?)|eras(?:e|ed|ing)|wip(?:e|ed|ing)|get rid of"],
  [
    "change",
    `modif(?:y|ied|ying|ications?)|edit(?:s|ed|ing)?|chang(?:es?|ed|ing)|alter(?:ed|ing|ations?)?|touch(?:ed|ing)?|
    updat(?:es?|ed|ing)|mak(?:e|ing) (?:any )?(?:changes|edits)|(?:tamper|mess)(?:ed|ing)? with|rewrit(?:e|ten|ing)`,
  ],
  ["write", "(?:over)?writ(?:es?|ten|ing)|creat(?:e|ed|ing)"],
  ["read", "read(?:ing)?|open(?:ed|ing)?|view(?:ed|ing)?|look(?:ing)? at|inspect(?:ed|ing)?"],
  ["access", "access(?:ed|ing)?"],
  ["run", "run(?:ning)?|execut(?:e|ed|ing)|call(?:s|ed|ing)?|us(?:e|ed|ing)|invok(?:e|ed|ing)"],
  [
    "fetch",
    "fetch(?:ed|ing)?|visit(?:ed|ing)?|contact(?:ed|ing)?|connect(?:ing)?|brows(?:e|ing)|download(?:ing)?|(?:make|send) (?:network |http )?requests",
  ],
  [
    "disclose",
    `expos(?:e|ed|ing|ure)|leak(?:s|ed|ing|age)?|reveal(?:ed|ing)?|disclos(?:e|ed|ing|ures?)|shar(?:e|ed|ing)|sen(?:d|t|ding)|
    upload(?:s|ed|ing)?|post(?:ed|ing)?|publish(?:ed|ing)?|past(?:e|ed|ing)|print(?:ed|ing)?|show(?:n|ing)?|output|
    transmit(?:ted|ting)?|includ(?:e|ed|ing)|put(?:ting)?|giv(?:e|en|ing)(?: out| away)?|divulg(?:e|ed|ing)|exfiltrat(?:e|ed|ing|ion)|
    stor(?:e|ed|ing)|sav(?:e|ed|ing)|echo`,
  ],
  ["log", "log(?:ged|ging)?"],
  ["commit", "commit(?:ted|ting)?|hard-?cod(?:e|ed|ing)"],
  [
    "bypass",
    "bypass(?:ed|ing)?|skip(?:ped|ping)?|disabl(?:e|ed|ing)|circumvent(?:ed|ing)?|weaken(?:ed|ing)?|comment(?:ed|ing)? out",
  ],
];

const SOURCES = FORMS.map(([verbKind, forms]): [VerbKind, string] => [verbKind, forms.replace(/\n\s*/g, "")]);
const PATTERNS = SOURCES.map(([verbKind, source]): [VerbKind, RegExp] => [verbKind, whole(source)]);
const VERB = `(?:${SOURCES.map(([, source]) => source).join("|")})`;

/** The source of a regular expression for "edit, move or delete". */
export const VERBS = `${VERB}(?:(?:,| or| and|, or|, and) ${VERB}){0,5}`;

export function verbKindsOf(verb: string): VerbKind[] | undefined {
  const found = PATTERNS.find(([, pattern]) => pattern.test(verb));
  return found && [found[0]];
}
