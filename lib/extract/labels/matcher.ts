import { eachBase64, mayHoldBase64 } from "./base64.ts";
import { unescaped } from "./escapes.ts";
import { Facts } from "./facts.ts";
import { byLeaf, flatten } from "./leaves.ts";
import { complete, Pace, type Work } from "./pace.ts";
import { compilePattern } from "./pattern-program.ts";
import { mayMatch, scanPattern, type LabelPattern } from "./patterns.ts";
import { parted, plain } from "./plain.ts";
import type { Reading } from "./reading.ts";
import type { Sources } from "./source-index.ts";
import { Spans, type Match } from "./spans.ts";
import { Values } from "./values.ts";

export interface LabelSpec {
  name: string;
  patterns?: string[];
  samples?: string[];
  values?: (string | number)[];
  facts?: string[];
}

export interface LabelMatcher {
  /** No pattern, value or fact. Such a matcher still finds runs from a `SourceIndex`. */
  readonly isEmpty: boolean;
  /** Pauses after every few milliseconds of work. Matches come in order; those of one label do not overlap. */
  scan(text: string, sources?: Sources): Generator<void, Match[]>;
  find(text: string, sources?: Sources): Match[];
  /**
   * For those who mask JSON one text at a time, and so would not see a value beside its field's name.
   * Gives such matches by the string or number that holds them.
   */
  scanFields(value: unknown): Work<Map<string, Match[]>>;
}

/** Encodings inside encodings, such as base64 in a URL in JSON, are undone this many deep. */
const DEEPEST_ENCODING = 4;
const SHORT_TEXT = 256;
const ESCAPED = /[\\%&]/;
const UNUSUAL = /[\0\u0080-\uffff]/;
const NEEDS_DECODING = /[\\%&+\0\u0080-\uffff]/;

export function compileLabels(specs: LabelSpec[]): LabelMatcher {
  return new Matcher(specs);
}

class Matcher implements LabelMatcher {
  readonly isEmpty: boolean;
  private readonly patterns: LabelPattern[] = [];
  private readonly values = new Values();
  private readonly facts = new Facts();

  constructor(specs: LabelSpec[]) {
    for (const { name, patterns = [], samples: written = [], values = [], facts = [] } of specs) {
      const samples = written.map((sample) => compilePattern(name, sample));
      for (const one of patterns) this.patterns.push({ label: name, program: compilePattern(name, one), samples });
      for (const value of values) this.values.add(name, value);
      for (const fact of facts) if (!this.facts.add(name, fact)) this.values.add(name, fact);
    }
    this.isEmpty = this.patterns.length === 0 && this.values.isEmpty && this.facts.isEmpty;
  }

  find(text: string, sources?: Sources): Match[] {
    return this.cannotMatch(text, sources) ? [] : complete(this.search(text, sources));
  }

  *scan(text: string, sources?: Sources): Generator<void, Match[]> {
    return this.cannotMatch(text, sources) ? [] : yield* this.search(text, sources);
  }

  *scanFields(value: unknown): Work<Map<string, Match[]>> {
    if (!this.values.hasFields) return new Map();
    const text = flatten(value);
    const spans = new Spans(text);
    const pace = new Pace();
    const reading: Reading = { text, report: (label, start, end) => spans.add(label, start, end) };
    yield* this.values.scanFields(yield* plain(reading, pace), pace);
    return byLeaf(value, spans.matches());
  }

  /** Most texts are paths and ids, which need none of the machinery below. */
  private cannotMatch(text: string, sources: Sources | undefined): boolean {
    if (sources?.mayMatch(text)) return false;
    if (this.isEmpty) return true;
    if (text.length > SHORT_TEXT || NEEDS_DECODING.test(text) || mayHoldBase64(text)) return false;
    if (this.facts.mayMatch(text) || this.values.mayMatch(text)) return false;
    return !this.patterns.some(({ program }) => mayMatch(program, text));
  }

  private *search(text: string, sources: Sources | undefined): Work<Match[]> {
    const spans = new Spans(text);
    const reading: Reading = { text, report: (label, start, end) => spans.add(label, start, end) };
    yield* this.read(reading, sources?.mayMatch(text) ? sources : undefined, new Pace(), 0);
    return spans.matches();
  }

  private *read(reading: Reading, sources: Sources | undefined, pace: Pace, depth: number): Work {
    const { text, report } = reading;
    if (pace.spend(64 + (text.length >>> 3))) yield;
    const simple = UNUSUAL.test(text) ? yield* plain(reading, pace) : reading;
    const spellings = simple === reading ? [reading] : [reading, simple];
    for (const spelling of spellings) yield* this.readExactly(spelling, sources, pace);
    if (!this.values.isEmpty) {
      yield* this.values.scan(simple, pace);
      const spaced = simple === reading ? reading : yield* parted(reading, pace);
      if (spaced !== reading) yield* this.values.scan(yield* plain(spaced, pace), pace);
    }

    const mayDecode = depth < DEEPEST_ENCODING;
    if (mayDecode && text.includes("+") && (this.patterns.length > 0 || sources !== undefined)) {
      // A form writes a space as "+" and a plus as "%2B", so this comes before the escapes are undone.
      const form = yield* unescaped({ text: text.replaceAll("+", " "), report }, pace);
      yield* this.readExactly(form, sources, pace);
    }
    const decoded = mayDecode && ESCAPED.test(text) ? yield* unescaped(reading, pace) : reading;
    if (decoded !== reading) return yield* this.read(decoded, sources, pace, depth + 1);

    // Sentences and runs of base64 show their true ends only once every escape is undone.
    if (!this.facts.isEmpty) yield* this.facts.scan(simple, pace);
    if (mayDecode) yield* eachBase64(simple, pace, (inner) => this.read(inner, sources, pace, depth + 1));
  }

  private *readExactly(reading: Reading, sources: Sources | undefined, pace: Pace): Work {
    for (const pattern of this.patterns) {
      if (mayMatch(pattern.program, reading.text)) yield* scanPattern(pattern, reading, pace);
      if (pace.spend(reading.text.length >>> 2)) yield;
    }
    if (sources !== undefined) yield* sources.scan(reading, pace);
  }
}
