import { compileLabels } from "../../extract/labels/matcher.ts";
import type { Work } from "../../extract/labels/pace.ts";
import type { Match } from "../../extract/labels/spans.ts";
import { isShortSubject, SUBJECT_LABEL, subjectFinder } from "../../extract/subject.ts";
import type { NamedLabel } from "../../extract/trajectory-labels.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { Secrets } from "./collect-secrets.ts";
import { policySecrets, secretsOfEach } from "./load-secrets.ts";
import { isOrdinary } from "./ordinary-words.ts";

/** Others get their turn at the secrets between two loads. */
const TRAJECTORIES_AT_ONCE = 250;
const MARKER = /\[masked:[\w.:@-]+\]/g;

/** Whom a text may speak of. */
export interface Mentions {
  trajectories?: readonly string[];
  /** A subject's reference as somebody typed it, which no trajectory need have. */
  subject?: string;
}

export interface Found extends Match {
  /** A pattern also matches values that these trajectories never held. */
  isByPattern?: true;
}

export interface ValueFinder {
  find: (text: string) => Promise<Found[]>;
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
  const ofPatterns = compileLabels([...labels.values()].filter(({ patterns }) => patterns));
  const ofValues = compileLabels([...labels.values()].filter(({ patterns }) => !patterns));
  const spaced = [...subjects].filter((one) => !isShortSubject(one));
  const ofSubjects = compileLabels([{ name: SUBJECT_LABEL, values: spaced }]);

  function* find(text: string): Work<Found[]> {
    const tells = (match: Match): boolean => !isOrdinary(text, match);
    const patterned = [...(yield* ofPolicy.scan(text)), ...(yield* ofPatterns.scan(text)).filter(tells)];
    const found: Found[][] = [
      patterned.map((match) => ({ ...match, isByPattern: true })),
      (yield* ofValues.scan(text)).filter(tells),
      yield* ofSubjects.scan(text),
    ];
    const lowerText = text.toLowerCase();
    for (const one of subjects) {
      // A text about one person means them even by a reference as short as 42.
      if (mayHold(lowerText, one)) found.push(subjectFinder(one, subjects.size === 1)(text));
    }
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

/** Letters and digits of ASCII are spelled only one way, so a text that lacks them is not worth a search. */
function mayHold(lowerText: string, subject: string): boolean {
  return (subject.toLowerCase().match(/[a-z0-9]+/g) ?? []).every((run) => lowerText.includes(run));
}
