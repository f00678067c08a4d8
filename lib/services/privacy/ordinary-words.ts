import { COMMON_WORDS } from "../../extract/labels/common-words.ts";

/** States, grades, departments and the words of reviewing. None is a name, an illness or a test's result. */
const EVERYDAY: ReadonlySet<string> = new Set(
  `above accepted access account active admin agent alarm allowed approved average bad basic below billing blocked bug
  business call cancelled case change check checked claim clean client closed complete completed confirmed content
  corporate correct critical current customer daily data default delete deleted denied done draft email empty engineering
  erase error exceeds expected external failed fair false family file final finance fine first fixed full general good group
  high hr incident inactive internal invalid issue known large last late legal low main manager manual marketing medium
  meets member message minor monthly new normal note ok old one open operations order paid partial passed payment pending
  person personal policy poor premium private public read ready real record refund regular rejected report request resolved
  review reviewed right risk routine rule safe sales second sent service small staff standard status step summary support
  task team test three ticket tool true two unknown update urgent user valid weekly work wrong yes`.split(/\s+/),
);

const LETTER_OR_SMALL_NUMBER = /^(?:[a-z]|\d{1,2})$/;

/**
 * Is this stretch only words that anybody might write? Among many trajectories some label has the value "A", "below" or
 * "pending", and taking those out of a note would spoil it and protect nobody.
 */
export function isOrdinary(text: string, { start, end }: { start: number; end: number }): boolean {
  const stretch = text.slice(start, end);
  // Two small numbers may be a date, and a longer run of plain words may be a fact.
  if (!/^(?:[A-Za-z]+(?: [A-Za-z]+)?|\d{1,2})$/.test(stretch)) return false;
  // "Will" and "Low" in the midst of a sentence are names.
  if (/^[A-Z][a-z]/.test(stretch) && /[\p{L}\p{N},] +$/u.test(text.slice(Math.max(0, start - 4), start))) return false;
  const words = stretch.toLowerCase().split(" ");
  return words.every((word) => LETTER_OR_SMALL_NUMBER.test(word) || COMMON_WORDS.has(word) || EVERYDAY.has(word));
}
