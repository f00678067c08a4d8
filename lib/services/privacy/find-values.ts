import { compileLabels } from "../../extract/labels/matcher.ts";
import type { Work } from "../../extract/labels/pace.ts";
import type { Match } from "../../extract/labels/spans.ts";
import type { NamedLabel } from "../../extract/trajectory-labels.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { Secrets } from "./collect-secrets.ts";
import { policySecrets, secretsOfEach } from "./load-secrets.ts";
import { isOrdinary } from "./ordinary-words.ts";

/** Others get their turn at the secrets between two loads. */
const TRAJECTORIES_AT_ONCE = 250;
const MARKER = /\[masked:[\w.:@-]+\]/g;
/** From this length on, a subject's reference does not turn up by chance inside another word. */
const DISTINCTIVE_SUBJECT = 6;

/** Whom a text may speak of. */
export interface Mentions {
  trajectories?: readonly string[];
  /** A subject's reference as somebody typed it, which no trajectory need have. */
  subject?: string;
}

export interface ValueFinder {
  find: (text: string) => Promise<Match[]>;
  /** A payload that defines labels is missing or altered. */
  isIncomplete: boolean;
}

/**
 * Finds the policy's labelled values, and the values and subjects of some trajectories, in what people write. All their
 * labels go into one matcher, so a text is read once however many they are.
 */
export async function valueFinder(
  { whole: ledger }: Ledger,
  { trajectories = [], subject }: Mentions,
): Promise<ValueFinder> {
  const ofPolicy = await policySecrets(ledger);
  const labels = new Map<string, NamedLabel>();
  const subjects = new Set(subject === undefined ? [] : [subject]);
  const withFiles: Secrets[] = [];
  let isIncomplete = false;
  for (let from = 0; from < trajectories.length; from += TRAJECTORIES_AT_ONCE) {
    const some = await secretsOfEach(ledger, trajectories.slice(from, from + TRAJECTORIES_AT_ONCE));
    for (const secrets of some.values()) {
      for (const label of secrets.taskLabels) {
        // Tasks often share a pattern, which is dear to compile, and differ in their values.
        const { name, values, facts, patterns } = label;
        if (patterns) labels.set(JSON.stringify([name, patterns]), { name, patterns });
        if (values ?? facts) labels.set(JSON.stringify({ name, values, facts }), { name, values, facts });
      }
      for (const one of secrets.subjects) subjects.add(one);
      if (secrets.hasFileText) withFiles.push(secrets);
      isIncomplete ||= secrets.masksEverything;
    }
  }
  const ofTasks = compileLabels([...labels.values()]);
  const ofSubjects = compileLabels([{ name: "subject", values: [...subjects] }]);

  function* find(text: string): Work<Match[]> {
    const found = [
      yield* ofPolicy.scan(text),
      (yield* ofTasks.scan(text)).filter((match) => !isOrdinary(text, match)),
      yield* ofSubjects.scan(text),
      embedded(subjects, text),
    ];
    for (const secrets of withFiles) {
      found.push(yield* secrets.scanForFileText(text));
      yield;
    }
    // A label's name may well be another label's value.
    const markers = [...text.matchAll(MARKER)].map(({ index, 0: { length } }) => [index, index + length] as const);
    return found.flat().filter(({ start, end }) => !markers.some(([from, to]) => from <= start && end <= to));
  }
  return { find: (text) => inSlices(find(text)), isIncomplete };
}

/** The matcher wants a value to stand alone, but a search for an erased subject does not. */
function embedded(subjects: ReadonlySet<string>, text: string): Match[] {
  // Letter by letter, so that every offset stays where it was.
  const lowered = (whole: string): string =>
    whole.replace(/./gsu, (letter) => (letter.toLowerCase().length === letter.length ? letter.toLowerCase() : letter));
  const haystack = lowered(text);
  const found: Match[] = [];
  for (const subject of subjects) {
    if (subject.length < DISTINCTIVE_SUBJECT) continue;
    const needle = lowered(subject);
    for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + needle.length)) {
      found.push({ label: "subject", start: at, end: at + needle.length });
    }
  }
  return found;
}
