import { eachDate } from "./dates.ts";
import type { Report } from "./reading.ts";
import { WordIndex } from "./words.ts";

const PREFIXED = /^(?:[a-z]+[-_:#]){1,4}(?=[a-z]*\d)([a-z\d][a-z\d-]{7,})$|^[a-z]{1,6}(\d{8,})$/;
const PHONE = /^(?:(?:\+|00)\d{1,3}[-. ])?(\(?\d{2,4}\)?[-. ]?\d{3,4}[-. ]?\d{3,4})(?: ?(?:x|ext\.?) ?\d{1,6})?$/;
const LONG_NUMBER = /^[a-z]{0,6}(?:[-. ]?\d){9,34}$/;
const FOUR_DIGITS = /(?<![\da-wyz]|\d[.,])\d{4}(?![\da-z]|[-.,]\d)/g;
const SAYS_LAST_FOUR =
  /(?:last[-_ ]?(?:4|four)(?!\d| (?:day|week|month|quarter|year))[^\d\n]{0,40}\s{0,3}|\b(?:ending|ends)(?: in| with)?\W{1,6}|(?:[*•x]{3}|[*•x]{2}[- ]|\.{3})[`* ]{0,3})$/;

/** What identifies without the rest: an id without its prefix, or a telephone number without its country or extension. */
export function coreOf(folded: string): string | undefined {
  const [, afterWords, afterLetters] = PREFIXED.exec(folded) ?? [];
  const core = afterWords ?? afterLetters ?? PHONE.exec(folded)?.[1];
  if (core === undefined || core === folded || core.replaceAll("-", "").length < 8) return undefined;
  // Many things share the day in `report-2024-01-15`, and the serial number in `INV-00000012`.
  let isShared = /^0{4}|[a-z]{7}/.test(core) || !/\d.*\d.*\d/.test(core);
  if (/^[\d-]+$/.test(core) && /19|20/.test(core))
    eachDate(core, (key, start, end) => (isShared ||= end - start === core.length && /^(?:19|20)\d\d-/.test(key)));
  return isShared ? undefined : core;
}

/** The last four digits of a long number, where the text says that they are. */
export class LastDigits {
  private readonly labels = new WordIndex<string>();

  add(label: string, folded: string): void {
    if (LONG_NUMBER.test(folded) && !/^\d+\.\d+$/.test(folded))
      this.labels.add(folded.replace(/\D/g, "").slice(-4), label);
  }

  scan(lower: string, report: Report): void {
    if (!this.labels.mayOccurIn(lower)) return;
    for (const { 0: digits, index } of lower.matchAll(FOUR_DIGITS)) {
      const labels = this.labels.get(digits);
      if (labels === undefined || !SAYS_LAST_FOUR.test(lower.slice(Math.max(0, index - 56), index))) continue;
      for (const label of labels) report(label, index, index + digits.length);
    }
  }
}
