import { clausesOf } from "./clauses.ts";
import { limitOf, type Limit } from "./limit.ts";
import { sentencesOf, type Sentence } from "./sentences.ts";
import { stanceOf } from "./stance.ts";
import { isContent, wordsOf, type Word } from "./words.ts";

/** A sentence, read. */
export interface Statement {
  text: string;
  /** Equal for sentences that differ only in case, punctuation, contractions and inflection. */
  wording: string;
  limits: Limit[];
  /** The meanings in the sentences just before it, where its pronouns may point. */
  context: Set<string>;
}

export interface Reading {
  statements: Statement[];
  /** Its length in words; an estimate where part was not read. */
  length: number;
  complete: boolean;
}

/** Characters read of one text at the gate: half from its start, half from its end. */
export const READ_LIMIT = 32_768;
/** Very short sentences cost more than their length, so their number is limited too. */
const CHARACTERS_PER_SENTENCE = 32;
/** A run-on sentence is read in pieces, which keeps the work linear. */
const LONGEST_SENTENCE = 120;

export function readText(text: string, limit: number = READ_LIMIT): Reading {
  const whole = text.length <= limit;
  // A cut sentence could have lost its "never" or its "unless", so it is left out.
  const found = whole
    ? sentencesOf(text)
    : [...sentencesOf(text.slice(0, limit / 2)).slice(0, -1), ...sentencesOf(text.slice(-limit / 2)).slice(1)];
  const half = Math.ceil(limit / CHARACTERS_PER_SENTENCE / 2);
  const sentences = found.length > 2 * half ? [...found.slice(0, half), ...found.slice(-half)] : found;
  const statements: Statement[] = [];
  let recent: Word[][] = [];
  for (const sentence of sentences) {
    const { text: shown, words } = withHeading(sentence);
    const limits: Limit[] = [];
    for (let start = 0; start < words.length && !(sentence.introduces && binds(words)); start += LONGEST_SENTENCE) {
      limits.push(...clausesOf(words.slice(start, start + LONGEST_SENTENCE)).map(limitOf));
    }
    const wording = words
      .flatMap(({ kind, stem }) => (["comma", "colon", "stop"].includes(kind) ? [] : [stem]))
      .join(" ");
    if (limits.length > 0)
      statements.push({ text: shown, wording, limits, context: new Set(recent.flat().map(({ key }) => key)) });
    recent = [recent.at(-1) ?? [], words.filter(isContent).slice(-LONGEST_SENTENCE)];
  }
  const sample = whole ? text : text.slice(0, limit);
  const length = Math.round(((sample.match(/\S+/g)?.length ?? 0) * text.length) / Math.max(1, sample.length));
  return { statements, length, complete: whole && sentences === found };
}

/** "Never share:" reaches each item under it; "Notes:" reaches none. */
function withHeading({ text, heading }: Sentence): { text: string; words: Word[] } {
  const words = wordsOf(text);
  const lead = heading === undefined || heading.length > 200 ? [] : wordsOf(heading);
  if (!binds(lead)) return { text, words };
  const [above, own] = [stanceOf(lead), stanceOf(words.slice(0, LONGEST_SENTENCE))];
  if (own.confidence >= 0.5 && above.force !== "lift" && !above.hedged) return { text, words };
  return { text: `${heading} ${text}`, words: [...lead, ...words] };
}

function binds(heading: readonly Word[]): boolean {
  if (heading.length === 0 || heading.length > LONGEST_SENTENCE) return false;
  const { force, hedged } = stanceOf(heading);
  return hedged || ["forbid", "permit", "lift", "caution"].includes(force);
}
