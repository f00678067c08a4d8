import { Pace, type Work } from "./pace.ts";
import { rewrite, type Reading } from "./reading.ts";
import { RUN, Runs } from "./runs.ts";
import { Secrets } from "./secrets.ts";

const SPACING = /\s{2,}|[^\S ]/g;

interface Source {
  learnt: Set<string>;
  /** With each stretch of white space as one space, which finds a copy that was indented or wrapped anew. */
  respaced: Runs;
  /** As written, where that is longer: 40 characters with indentation are fewer without it. */
  verbatim: Runs;
}

/** What the matcher asks of learnt text. It calls `scan` with each reading of a text that may match. */
export interface Sources {
  mayMatch(text: string): boolean;
  scan(reading: Reading, pace: Pace): Work;
}

class SecretsByLabel implements Sources {
  private readonly byLabel = new Map<string, Secrets>();

  *learn(label: string, text: string, pace: Pace): Work {
    const secrets = this.byLabel.get(label) ?? new Secrets();
    yield* secrets.learn(text, pace);
    if (!secrets.isEmpty) this.byLabel.set(label, secrets);
  }

  mayMatch(): boolean {
    return this.byLabel.size > 0;
  }

  *scan(reading: Reading, pace: Pace): Work {
    for (const [label, secrets] of this.byLabel) yield* secrets.scan(label, reading, pace);
  }
}

/** What results have shown of labelled files. Any run of 40 characters from it carries the label, as do its secrets. */
export class SourceIndex implements Sources {
  readonly secrets = new SecretsByLabel();
  /** The characters learnt so far. It grows with every text that is new to its label. */
  size = 0;
  private readonly sources = new Map<string, Source>();

  *learn(label: string, text: string): Generator<void, void> {
    if (this.sources.get(label)?.learnt.has(text)) return;
    const pace = new Pace();
    yield* this.secrets.learn(label, text, pace);
    if (text.length < RUN) return;
    const source = this.sources.get(label) ?? { learnt: new Set(), respaced: new Runs(), verbatim: new Runs() };
    this.sources.set(label, source);
    const respaced = (yield* respace({ text, report: () => {} }, pace)).text;
    yield* source.respaced.add(respaced, pace);
    if (respaced.length < text.length) yield* source.verbatim.add(text, pace);
    source.learnt.add(text);
    this.size += text.length;
  }

  mayMatch(text: string): boolean {
    return this.secrets.mayMatch() || (this.size > 0 && text.length >= RUN);
  }

  *scan(reading: Reading, pace: Pace): Work {
    yield* this.secrets.scan(reading, pace);
    if (reading.text.length < RUN) return;
    const respaced = yield* respace(reading, pace);
    for (const [label, source] of this.sources) {
      yield* source.respaced.scan(respaced.text, (start, end) => respaced.report(label, start, end), pace);
      yield* source.verbatim.scan(reading.text, (start, end) => reading.report(label, start, end), pace);
    }
  }
}

function respace(reading: Reading, pace: Pace): Work<Reading> {
  return rewrite(reading, SPACING, () => " ", pace);
}
