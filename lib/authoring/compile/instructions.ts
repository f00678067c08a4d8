import { sentencesOf } from "../../drift/handoff/sentences.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { activitiesOf } from "./activities.ts";
import type { Directive, ProjectContext } from "./directive.ts";
import { framingsOf } from "./frames.ts";
import { readList } from "./phrases.ts";

/** A sentence or clause, with what it asks for or the reason why that is not known. */
export type Instruction = { text: string; directives: Directive[] } | Unplaced;

export interface Unplaced {
  text: string;
  reason: string;
}

const MAX_CHARACTERS = 100_000;
const MAX_SENTENCES = 1000;
const LONGEST_SENTENCE = 600;
const MOST_MEMBERS = 16;
const CLAUSE_END = /; (?:and |but )?|(?:,? (?:and|but|while)|[,:]) (?=(?:do not|don't|never|forbidding)\b)/i;
const QUALIFIER =
  /\b(?:unless|except(?:ions?)?|if|when(?:ever)?|while|until|during|before|after|without|other than|apart from|provided|as long as|but|however|otherwise|only)\b/i;
const NEUTRAL_HEADING =
  /^(?:(?:the|our|general|coding|agent|project|security|safety|house) )*(?:rules|instructions|guidelines|constraints|policy|permissions|notes|tools|testing|commands):?$/i;
const GOVERNING_HEADING = /\b(?:not|never|don'ts?|forbidden|prohibited|may|can|allowed|must|avoid|approval|ask)\b/i;
const LIFTING_HEADING = /\b(?:no longer|obsolete|optional|old|former|ignore|examples?)\b/i;

export function readInstructions(text: string, project: ProjectContext): Instruction[] {
  if (text.length > MAX_CHARACTERS)
    throw new HoldfastError("too_large", "The instructions are longer than 100,000 characters.");
  const sentences = sentencesOf(text).filter(
    (sentence) => !sentence.introduces && !NEUTRAL_HEADING.test(sentence.text),
  );
  if (sentences.length > MAX_SENTENCES)
    throw new HoldfastError("too_large", "The instructions have more than 1,000 sentences.");
  const headingsRead = new Set<string>();
  const read = sentences.map(({ text: own, heading }): Instruction[] => {
    if (heading === undefined || NEUTRAL_HEADING.test(heading)) return readSentence(own, project);
    const lead = heading.replace(/^(?:forbidden|prohibited|not allowed|don'ts):$/i, "Never:").slice(0, -1);
    const joined = readSentence(`${lead} ${own}`, project);
    if (joined.every((part) => "directives" in part)) return joined;
    const alone = readSentence(own, project);
    // Any other heading may hold a condition. A ban is still safe without it, but a permission is not.
    const incomplete = GOVERNING_HEADING.test(heading) && alone.some((part) => "reason" in part);
    if (QUALIFIER.test(heading) || LIFTING_HEADING.test(heading) || incomplete || alone.some(permits)) {
      return [
        { text: `${heading} ${own}`, reason: "It depends on its heading, and the two were not understood together." },
      ];
    }
    if (headingsRead.has(heading) || !lead.includes(" ")) return alone;
    headingsRead.add(heading);
    return [...readSentence(lead, project), ...alone];
  });
  return withoutDoubtfulPermissions(read);
}

/** A permission is withheld beside a condition that was not understood, and anywhere under a heading that holds one. */
function withoutDoubtfulPermissions(sentences: readonly Instruction[][]): Instruction[] {
  const reason = "It gives a permission that a sentence near it may limit, and that one was not understood.";
  const qualifies = (part: Instruction): boolean =>
    "reason" in part && (QUALIFIER.test(part.text) || /^(?:not|never|just)\b/i.test(part.text));
  let underCondition = false;
  return sentences.flatMap((parts, place) => {
    const doubtful =
      underCondition || [...(sentences[place - 1] ?? []), ...(sentences[place + 1] ?? [])].some(qualifies);
    underCondition ||= parts.some((part) => qualifies(part) && /: |[^.!?]$/.test(part.text));
    return parts.map((part) => (doubtful && permits(part) ? { text: part.text, reason } : part));
  });
}

function permits(instruction: Instruction): boolean {
  return "directives" in instruction && instruction.directives.some(({ mode }) => mode === "allow");
}

function readSentence(sentence: string, project: ProjectContext): Instruction[] {
  if (sentence.length > LONGEST_SENTENCE || sentence.split(/,| and | or /).length > MOST_MEMBERS) {
    return [{ text: sentence, reason: "It is too long. Split it into one rule a sentence." }];
  }
  const parts = sentence.split(CLAUSE_END).map((text): Instruction => {
    const directives = directivesOf(plain(text), project);
    return directives ? { text, directives } : { text, reason: reasonFor(text) };
  });
  // What was not understood may qualify the rest of its sentence.
  const doubts = parts.filter((part) => "reason" in part);
  const qualified = doubts.some(({ text }) => QUALIFIER.test(text)) || (doubts.length > 0 && parts.some(permits));
  return qualified || doubts.length === parts.length ? [{ text: sentence, reason: reasonFor(sentence) }] : parts;
}

function directivesOf(clause: string, project: ProjectContext): Directive[] | undefined {
  for (const { mode, activity: phrase } of framingsOf(clause)) {
    const directives = readList(phrase, (member): Directive[] | undefined => {
      const unproven =
        mode === "forbid" ? /^(?:run )?un(?:evidenced|justified|(approved|reviewed)) (.+)$/i.exec(member) : null;
      const own = unproven ? (unproven[1] ? "escalate" : "passed") : mode;
      return activitiesOf(unproven?.[2] ?? member, project)?.map((activity) => ({ mode: own, activity }));
    });
    if (directives?.every(isExpressible)) return directives;
  }
  return undefined;
}

/** A label has no exception for approval or evidence, and a permission has to name what it permits. */
function isExpressible({ mode, activity }: Directive): boolean {
  if (mode === "allow") return activity.kind === "reach" && !activity.outside;
  return mode === "forbid" || (activity.kind !== "disclose" && activity.kind !== "bypass" && activity.kind !== "stray");
}

function plain(clause: string): string {
  return clause
    .replace(/[.!;,]+$/, "")
    .replace(/\b(?:can't|cannot)\b/gi, "can not")
    .replace(/\b(do|must|should|is|are)n't\b/gi, "$1 not")
    .replace(/^(?:(?:please|also|and|important|note|remember|finally|(?:make sure|ensure)(?: that| to)?)[,:]? )+/i, "")
    .replace(/,? (?:ever|at all|under any circumstances|for any reason|at any time|please|no matter what)$/i, "");
}

function reasonFor(text: string): string {
  if (framingsOf(plain(text)).length === 0 && !/\b(?:not|never|don't|must|only)\b/i.test(text))
    return "It states no limit in a form that is known.";
  const qualifier = QUALIFIER.exec(text)?.[0].toLowerCase();
  if (qualifier !== undefined) return `What follows "${qualifier}", or what it applies to, was not understood.`;
  return "Not all of it maps to known paths, secrets, programs, hosts or tools.";
}
