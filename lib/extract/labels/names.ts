import { COMMON_WORDS } from "./common-words.ts";
import * as known from "./name-words.ts";
import type { Pace, Work } from "./pace.ts";
import type { Report } from "./reading.ts";
import { isCapitalised, WordIndex, wordSet, wordsOf, type Passage, type Word } from "./words.ts";

/** How sure it is that a value is a person: nothing says so, only its shape does, its label hints, or there is no doubt. */
const CERTAINTIES = ["unlikely", "shape", "hinted", "sure"] as const;
type Certainty = (typeof CERTAINTIES)[number];

interface Name {
  label: string;
  certainty: Certainty;
  /** The given name first, and the surname last. */
  parts: string[];
  /** The parts, and particles such as `van`. */
  words: ReadonlySet<string>;
}

const NAME_SHAPE = /^\p{L}[\p{L}\p{M}.,' -]{3,79}$/u;
const ARTICLES = wordSet("a an the this that our your");
const MOST_PARTS = 5;
const WITHIN_NAME = /^(?:[-_+.]?|[.,]? {1,2}|,|\r?\n)$/;
const AFTER_TITLE = /^(?:[-_+]|\.?[*_]{0,2}\s{0,2}[*_]{0,2})$/;
const BEFORE_SURNAME = /\b(?:Mrs?|Ms|Mx|Dr|Miss)\.? $/;
const POSSESSIVE = /^'s\b/;
const IN_SENTENCE = /\b(?!(?:an?|the) )[a-z]+,? $/;
const IN_CODE = /\b(?:class|const|def|default|enum|extends|function|import|interface|new|struct|type) $/;
const BEFORE_LOGIN = /(?:[@~]|\b(?:home|users?|login|username)[/\\=: ]{1,2})$/;
/** Words that may open a sentence just before a name, and are no given name of someone else. */
const OPENERS = /^(?:ask|call|tell|email|contact|meet|see|send|ensure|confirm|inform|notify|remind|refer|per|\w+ing)$/;

/** People's names, found by their parts. */
export class Names {
  private readonly index = new WordIndex<Name>();
  /** Such as `rclarke`. Each holds a part, so the quick test need not look for them. */
  private readonly logins = new WordIndex<Name>();

  /** `field` is what the value is called. Undefined if the value cannot be a name. */
  add(label: string, field: string, value: Passage): Certainty | undefined {
    if (!NAME_SHAPE.test(value.written) || !/[ ,]/.test(value.written)) return undefined;
    const all = wordsOf(value);
    const hasTitle = all.length > 1 && isTitle(all[0]!.text);
    const own = all.slice(hasTitle ? 1 : 0).filter(({ text }, at) => at < 2 || !known.SUFFIXES.has(text));
    const comma = value.written.indexOf(",");
    const ordered = [...own.filter(({ start }) => start > comma), ...own.filter(({ start }) => start < comma)];
    const isPart = ({ text }: Word, at: number): boolean =>
      text.length > 1 && (at === 0 || at === ordered.length - 1 || !known.PARTICLES.has(text));
    const named = ordered.filter(isPart);
    const parts = named.map(({ text }) => text);
    if (parts.length === 0 || parts.length > MOST_PARTS) return undefined;
    const isTitled = hasTitle && known.SHORT_TITLES.has(all[0]!.text);
    const certainty = isTitled || known.GIVEN_NAMES.has(parts[0]!) ? "sure" : certaintyOf(field);
    const lacksShape = certainty === "shape" && !named.every((word) => isCapitalised(value, word));
    if (lacksShape || parts.some((part) => known.NOT_IN_NAMES.has(part))) {
      const surname = parts.slice(-1);
      this.index.add(surname[0]!, { label, certainty: "unlikely", parts: surname, words: new Set(surname) });
      return "unlikely";
    }
    const logins =
      parts.length > 1 && certainty !== "shape" ? [parts[0]![0] + parts.at(-1)!, parts.at(-1)! + parts[0]![0]] : [];
    const name = { label, certainty, parts, words: new Set(own.map(({ text }) => text)) };
    for (const word of parts) this.index.add(word, name);
    for (const login of logins) this.logins.add(login, name);
    return certainty;
  }

  mayMatch(lower: string): boolean {
    return this.index.mayOccurIn(lower);
  }

  *scan(passage: Passage, words: Word[], report: Report, pace: Pace): Work {
    for (let at = 0; at < words.length; at++) {
      const word = words[at]!;
      const owners = this.logins.get(word.text);
      if (owners !== undefined && isLogin(passage, word))
        for (const { label } of owners) report(label, word.start, word.end);
      const names = this.index.get(word.text);
      if (names === undefined) continue;
      // With no more of a name around it, a word reads the same for all who share it in the same way.
      const [before, after] = [words[at - 1], words[at + 1]];
      const mayGoOn =
        before?.text.length === 1 || (after && (after.text.length === 1 || isCapitalised(passage, after)));
      const alike = new Map<number, [number, number] | undefined>();
      for (const name of names) {
        const isLone = !mayGoOn && !name.words.has(before?.text ?? "") && !name.words.has(after?.text ?? "");
        const way =
          CERTAINTIES.indexOf(name.certainty) * 3 + (name.parts[0] !== word.text ? 0 : Math.min(name.parts.length, 2));
        const span = isLone && alike.has(way) ? alike.get(way) : new Mention(passage, words, at, name).span();
        if (isLone) alike.set(way, span);
        if (span !== undefined) report(name.label, ...span);
        if (pace.spend(64)) yield;
      }
    }
  }
}

function isTitle(word: string): boolean {
  return known.SHORT_TITLES.has(word) || known.WORD_TITLES.has(word);
}

function isEveryday(word: string): boolean {
  return (
    word.length < 3 || known.EVERYDAY_NAMES.has(word) || known.MONTHS_AND_PLACES.has(word) || COMMON_WORDS.has(word)
  );
}

/** `patient_name` is a person and `project_name` is not. A label called `patient` may hold anything about one. */
function certaintyOf(field: string): Certainty {
  const words = wordsOf({ written: field, lower: field.toLowerCase() }).map(({ text }) => text);
  const isPerson = (word: string): boolean => known.PEOPLE.has(word) || known.PEOPLE.has(word.replace(/s$/, ""));
  const at = words.findIndex((word) => known.NAME_FIELDS.has(word));
  if (at === 0 || (at > 0 && (isPerson(words[at - 1]!) || known.NAME_KINDS.has(words[at - 1]!)))) return "sure";
  return isPerson(words.findLast((word) => word !== "list") ?? "") ? "hinted" : "shape";
}

/** `shall` is Sarah Hall only in an address or a home folder. */
function isLogin({ lower }: Passage, { start, end }: Word): boolean {
  return /^\d{0,4}@/.test(lower.slice(end, end + 5)) || BEFORE_LOGIN.test(lower.slice(Math.max(0, start - 12), start));
}

/** One part of a name in a text, with the other parts next to it. */
class Mention {
  private readonly passage: Passage;
  private readonly words: Word[];
  private readonly name: Name;
  private first: number;
  private last: number;

  constructor(passage: Passage, words: Word[], at: number, name: Name) {
    this.passage = passage;
    this.words = words;
    this.name = name;
    this.first = this.last = at;
    // The "will" of "Mr. May will come" is no part of Will May.
    const isStray = (one: number, other: number): boolean =>
      COMMON_WORDS.has(words[one]!.text) && !this.isCapital(one) && this.isCapital(other);
    const isOwn = (place: number): boolean =>
      name.words.has(words[place]!.text) && !isStray(place, at) && !isStray(at, place);
    while (at - this.first < MOST_PARTS && this.joins(this.first - 1) && isOwn(this.first - 1)) this.first--;
    while (this.last - at < MOST_PARTS && this.joins(this.last) && isOwn(this.last + 1)) this.last++;
  }

  /** Where the person is named, if this is the person. */
  span(): [number, number] | undefined {
    if (this.name.certainty === "unlikely") {
      const { start, end } = this.words[this.last]!;
      const isTitled = BEFORE_SURNAME.test(this.passage.written.slice(Math.max(0, start - 8), start));
      return isTitled && this.isCapital(this.last) ? [start, end] : undefined;
    }
    const isNamed =
      this.isFull() ||
      this.takeMiddleName() ||
      this.takeCutSurname() ||
      this.takeInitials() ||
      this.isIntroduced() ||
      this.isAlone();
    return isNamed ? [this.words[this.first]!.start, this.words[this.last]!.end] : undefined;
  }

  private get parts(): Word[] {
    return this.words.slice(this.first, this.last + 1).filter(({ text }) => this.name.parts.includes(text));
  }

  private gapAfter(at: number): string | undefined {
    const [word, next] = [this.words[at], this.words[at + 1]];
    return word && next && next.start - word.end <= 6 ? this.passage.lower.slice(word.end, next.start) : undefined;
  }

  private joins(at: number): boolean {
    const gap = this.gapAfter(at);
    // A full stop and a space end a sentence, except after an initial.
    return gap !== undefined && WITHIN_NAME.test(gap) && (!gap.startsWith(". ") || this.words[at]!.text.length <= 2);
  }

  private isCapital(at: number): boolean {
    return isCapitalised(this.passage, this.words[at]!);
  }

  private isInitial(at: number): boolean {
    return this.words[at]?.text.length === 1 && this.words[at].text > "9";
  }

  /** `Brown, Mark` and `brown_mark`, but not `a brown mark`. */
  private isFull(): boolean {
    const { parts, passage } = this;
    const found = new Set(parts.map(({ text }) => text));
    const isEnough = this.name.certainty === "shape" ? found.size === this.name.parts.length : true;
    if (found.size < 2 || !isEnough) return false;
    const isProse = /\s/.test(passage.lower.slice(parts[0]!.start, parts.at(-1)!.end));
    return !isProse || parts.every((word) => isCapitalised(passage, word)) || ![...found].every(isEveryday);
  }

  /** `Robert J. Clarke` and `Robert James Clarke`. */
  private takeMiddleName(): boolean {
    const { last, words, name } = this;
    if (words[last]!.text !== name.parts[0]) return false;
    for (let at = last + 1; at <= last + 2 && this.joins(at - 1) && this.joins(at); at++) {
      if (this.gapAfter(at - 1)!.includes(",") || this.gapAfter(at)!.includes(",")) return false;
      if (!this.isCapital(at) && !(this.isInitial(at) && this.gapAfter(at) !== " ")) return false;
      if (words[at + 1]!.text !== name.parts.at(-1) || this.isCapital(at + 1) !== this.isCapital(last)) continue;
      this.last = at + 1;
      return true;
    }
    return false;
  }

  /** `Robert Cla`. */
  private takeCutSurname(): boolean {
    const { last, words, name } = this;
    if (name.certainty === "shape" || words[last]!.text !== name.parts[0] || this.gapAfter(last) !== " ") return false;
    const { text } = words[last + 1]!;
    const isCut =
      text.length > 1 && name.parts.at(-1)!.startsWith(text) && this.isCapital(last) && this.isCapital(last + 1);
    if (isCut) this.last++;
    return isCut;
  }

  /** `R. Clarke`, `R. J. Clarke`, `r.clarke`, `Clarke, R.` and `Robert C.` */
  private takeInitials(): boolean {
    const { first, last, words, name } = this;
    if (name.parts.length < 2) return false;
    const isGiven = this.parts[0]!.text === name.parts[0];
    const letter = (isGiven ? name.parts.at(-1)! : name.parts[0]!)[0];
    const fits = (at: number, gap: string): boolean => {
      if (words[at]!.text !== letter || this.passage.lower[words[at]!.start - 1] === "'") return false;
      if (!gap.includes(" ") && !this.isCapital(at))
        return name.certainty !== "shape" && !isEveryday(words[last]!.text);
      // Without a full stop, "A" and "I" are words.
      const isWord = "ai".includes(letter) && this.passage.lower[words[at]!.end] !== ".";
      return this.isCapital(at) && this.isCapital(last) && !isWord;
    };
    for (let at = first - 1; !isGiven && at >= first - 2 && this.isInitial(at) && this.joins(at); at--) {
      if (!fits(at, this.gapAfter(at)!)) continue;
      this.first = at;
      return true;
    }
    if (name.certainty === "shape" && this.passage.lower[words[last + 1]?.end ?? -1] !== ".") return false;
    if (!this.joins(last) || !fits(last + 1, this.gapAfter(last)!)) return false;
    this.last++;
    return true;
  }

  /** `Mr. Clarke`, `mr-clarke`, `Dear Robert`. */
  private isIntroduced(): boolean {
    const { first, last, words, passage } = this;
    const gap = this.gapAfter(first - 1);
    if (gap === undefined || this.startsAnotherName()) return false;
    const { text, start, end } = words[first - 1]!;
    if (known.SHORT_TITLES.has(text) && AFTER_TITLE.test(gap)) {
      // Not "20 ms page" or "MS Office".
      const isUnit = /\d ?$/.test(passage.lower.slice(Math.max(0, start - 2), start)) && !this.isCapital(first - 1);
      const isAcronym = passage.written.slice(start, end) === "MS" && this.name.certainty === "shape";
      return !isUnit && !isAcronym;
    }
    if (!this.isCapital(last)) return false;
    const isGreeted = known.GREETINGS.has(text) && (this.name.certainty !== "shape" || this.gapAfter(last) !== " ");
    return (known.WORD_TITLES.has(text) || isGreeted) && /^,? [*_]{0,2}$/.test(gap);
  }

  /** `Clarke's file`, or `Robert has called`. */
  private isAlone(): boolean {
    const { first, last, words, passage, name } = this;
    if (this.parts.every(({ text }) => known.STAND_INS.has(text))) return false;
    if (!this.isCapital(last)) return this.isInPath();
    if (name.certainty === "shape" && ARTICLES.has(words[first - 1]?.text ?? "")) return false;
    if (this.startsAnotherName() || this.endsAnotherName()) return false;
    const [{ start }, { text, end }] = [words[first]!, words[last]!];
    if (
      POSSESSIVE.test(passage.lower.slice(end, end + 3)) ||
      (text.endsWith("s") && passage.lower.startsWith("' ", end))
    )
      return !COMMON_WORDS.has(text) || text === "will";
    const isWhole = !/[\p{L}\p{N}]/u.test((passage.lower[start - 1] ?? "") + (passage.lower[end] ?? ""));
    if (name.certainty !== "sure" || !isWhole) return false;
    if (!this.parts.every((part) => isEveryday(part.text))) return true;
    // Within a sentence, an everyday word has a capital only as a name.
    const isHeading = this.gapAfter(last) === " " && this.isCapital(last + 1);
    const before = passage.written.slice(Math.max(0, start - 24), start);
    const isInSentence = IN_SENTENCE.test(before) && !IN_CODE.test(before) && passage.lower[end] !== "(";
    const isShouted = passage.written[end - 1] !== passage.lower[end - 1];
    return isInSentence && !isHeading && !isShouted && !known.MONTHS_AND_PLACES.has(text);
  }

  /** A path or an address has no capitals to go by: `/patients/clarke/`, `clarke.pdf`. */
  private isInPath(): boolean {
    const { passage, name } = this;
    const { text, start, end } = this.words[this.last]!;
    if (name.certainty !== "sure" || text !== name.parts.at(-1) || text.length < 4 || isEveryday(text)) return false;
    const before = passage.lower[start - 1] ?? " ";
    return (
      "/=".includes(before) || (/[\s"']/.test(before) && /^(?:[/_@]|\.[a-z])/.test(passage.lower.slice(end, end + 2)))
    );
  }

  /** Robert Mills is not Robert Clarke. */
  private startsAnotherName(): boolean {
    const { last, words, name } = this;
    if (words[last]!.text !== name.parts[0] || name.parts.length < 2) return false;
    return this.gapAfter(last) === " " && this.isCapital(last + 1) && !COMMON_WORDS.has(words[last + 1]!.text);
  }

  /** Nor is Jane Clarke, or J. Clarke. */
  private endsAnotherName(): boolean {
    const { first, words, name } = this;
    if (!this.joins(first - 1) || !this.isCapital(first - 1)) return false;
    const { text, start } = words[first - 1]!;
    // One person's given name may be another's surname.
    if (words[first]!.text === name.parts[0]) {
      const isName =
        known.GIVEN_NAMES.has(text) || IN_SENTENCE.test(this.passage.written.slice(Math.max(0, start - 24), start));
      return isName && this.gapAfter(first - 1) === " " && !known.PEOPLE.has(text);
    }
    if (this.isInitial(first - 1)) return true;
    return /^[ -]$/.test(this.gapAfter(first - 1)!) && !COMMON_WORDS.has(text) && !OPENERS.test(text);
  }
}
