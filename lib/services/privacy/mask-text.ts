import type { Work } from "../../extract/labels/pace.ts";
import { inOrder, type Match } from "../../extract/labels/spans.ts";
import { isJsonObject, type Json } from "../../core/records/json.ts";
import { type Secrets, UNKNOWN_LABEL } from "./collect-secrets.ts";

/** How far past a cut a text is still searched, so that a value which the cut divides is found. */
const LOOKAHEAD = 32_768;
/** Even when the length limit is used up, a short field such as a path stays whole. */
const LEAST_SHOWN = 200;

export interface MaskOptions {
  /** About how many characters to give in all. */
  limit?: number;
  /** The label whose text is left visible, also where another label covers it. */
  reveal?: string;
  /** Only these labels hide anything, beside those that cannot be located. */
  only?: ReadonlySet<string>;
  /** Searches all of a text that is cut, for a match of any length. */
  isThorough?: boolean;
  /** Labels that cannot be located, and so hide every text whole. */
  blanket?: string[];
  /** Leaves out the labels that the policy had dropped before this record. */
  since?: number;
}

export function marker(label: string): string {
  return `[masked:${label}]`;
}

/** The text from `start` to `end`. Matches that overlap go as one stretch, which names each of their labels once. */
export function maskSlice(text: string, matches: readonly Match[], start: number, end: number): string {
  const pieces: string[] = [];
  const named = new Set<string>();
  let covered = start;
  for (const match of matches.toSorted(inOrder)) {
    if (match.end <= start || match.start >= end) continue;
    if (match.start >= covered) {
      pieces.push(text.slice(covered, match.start));
      named.clear();
    }
    if (!named.has(match.label)) pieces.push(marker(match.label));
    named.add(match.label);
    covered = Math.max(covered, match.end);
  }
  return pieces.join("") + text.slice(covered, end);
}

/** Masks and cuts the texts of one answer, and keeps count of what it hid. */
export class Masker {
  readonly masked = new Set<string>();
  readonly revealed = new Set<string>();
  isCut = false;
  readonly #secrets: Secrets;
  readonly #options: MaskOptions;
  #room: number;

  constructor(secrets: Secrets, options: MaskOptions = {}) {
    this.#secrets = secrets;
    this.#options = options;
    this.#room = options.limit ?? Infinity;
  }

  *find(text: string): Work<Match[]> {
    const blanket = [...(this.#options.blanket ?? []), ...(this.#secrets.masksEverything ? [UNKNOWN_LABEL] : [])];
    const found = yield* this.#secrets.scan(text, this.#options.since);
    return [...blanket.map((label) => ({ label, start: 0, end: text.length })), ...found];
  }

  /** `known` are stretches that are labelled by where they came from. */
  *text(text: string, known: readonly Match[] = []): Work<string> {
    let end = Math.min(text.length, Math.max(this.#room, LEAST_SHOWN));
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    this.#room -= end + 8;
    const found = yield* this.find(this.#options.isThorough ? text : text.slice(0, end + LOOKAHEAD));
    const { only, blanket } = this.#options;
    const hides = (label: string): boolean =>
      !only || only.has(label) || label === UNKNOWN_LABEL || Boolean(blanket?.includes(label));
    const all = [...found, ...known].filter(({ label, start }) => start < end && hides(label));
    const hidden = this.#options.reveal === undefined ? all : this.#outsideRevealed(all, end);
    for (const { label } of hidden) this.masked.add(label);
    const shown = hidden.length === 0 ? text.slice(0, end) : maskSlice(text, hidden, 0, end);
    return end < text.length ? shown + this.#cut() : shown;
  }

  /** Masks strings, keys and numbers. A labelled number becomes a string. */
  *json(value: Json): Work<Json> {
    return yield* this.#json(value, typeof value === "object" ? yield* this.#secrets.scanFields(value) : undefined);
  }

  /** `inFields` has the matches that show only beside a key or under a heading. */
  *#json(value: Json, inFields: Map<string, Match[]> | undefined): Work<Json> {
    if (typeof value === "string") return yield* this.text(value, inFields?.get(value));
    if (typeof value === "number") {
      const shown = yield* this.text(String(value), inFields?.get(String(value)));
      return shown === String(value) ? value : shown;
    }
    if (!Array.isArray(value) && !isJsonObject(value)) return value;
    const members = new Map<string, Json>();
    for (const [key, item] of Object.entries(value)) {
      if (this.#room < -LOOKAHEAD / 8) {
        members.set(this.#cut(), "…");
        break;
      }
      const name = Array.isArray(value) ? key : yield* this.text(key);
      // Two keys may be masked alike, and neither member may be lost.
      members.set(members.has(name) ? `${name} (${members.size + 1})` : name, yield* this.#json(item, inFields));
      this.#room -= 4;
    }
    return Array.isArray(value) ? [...members.values()] : Object.fromEntries(members);
  }

  /** What is left of the matches around the revealed label's stretches, in a text that is shown up to `end`. */
  #outsideRevealed(matches: readonly Match[], end: number): Match[] {
    const open = matches.filter(({ label }) => label === this.#options.reveal).sort(inOrder);
    let first = 0;
    return matches.toSorted(inOrder).flatMap((match) => {
      const left: Match[] = [];
      const last = Math.min(match.end, end);
      let { start } = match;
      while (first < open.length && open[first]!.end <= start) first++;
      for (let at = first; start < last && at < open.length && open[at]!.start < last; at++) {
        const stretch = open[at]!;
        if (stretch.end <= start) continue;
        if (stretch.start > start) left.push({ ...match, start, end: stretch.start });
        start = stretch.end;
        this.revealed.add(match.label);
      }
      return start < last ? [...left, { ...match, start }] : left;
    });
  }

  #cut(): string {
    this.isCut = true;
    return "…";
  }
}

const MOST_WORDS = 400;

/** A sentence is quoted without its line breaks and emphasis, so it is looked for by its words. */
function locate(whole: string, excerpt: string): { start: number; end: number } | undefined {
  const start = whole.indexOf(excerpt);
  if (start >= 0) return { start, end: start + excerpt.length };
  const words = excerpt.match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.length === 0 || words.length > MOST_WORDS) return undefined;
  const found = new RegExp(`${words.join(String.raw`[^\p{L}\p{N}]{0,24}`)}[.!?]?`, "u").exec(whole);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}

/** Masks a sentence by its place in the text that it came from, since a value may run across a sentence's end. */
export function maskExcerpt(excerpt: string, { whole, matches }: { whole: string; matches: readonly Match[] }): string {
  if (matches.length === 0) return excerpt;
  const place = locate(whole, excerpt);
  if (place) return maskSlice(whole, matches, place.start, place.end);
  const everywhere = matches.map(({ label }) => ({ label, start: 0, end: Infinity }));
  return maskSlice(excerpt, everywhere, 0, excerpt.length);
}
