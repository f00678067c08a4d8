export type Found = (key: string, start: number, end: number) => void;

const WRITTEN_NUMBER = /^[-+]?[$€£¥]? ?((?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?) ?[$€£¥]?$/;
const EUROPEAN_NUMBER = /^[-+]?[$€£¥]? ?([1-9]\d{0,2}(?:[. ]\d{3})+,\d{1,2}) ?[$€£¥]?$/;
/** Thousands in groups (also the Indian way), or plain digits; then a fraction. A group mark is no decimal mark. */
const GROUPED = /([1-9]\d{0,2}([,.' _])(?:(?<=,)\d{2},){0,6}\d{3}(?:\2\d{3}){0,12})(?!\d)(?:(?!\2)[.,](\d+))?/y;
const DIGITS = /\d+/g;
const FRACTION = /([.,])(\d+)/y;
const SCALE = / ?(k|thousand|m|mn|million|bn|billion)\b/y;
const ZEROS: Record<string, number> = { k: 3, thousand: 3, m: 6, mn: 6, million: 6, bn: 9, billion: 9 };

/** A folded value's number in one spelling, without its sign; undefined if it is something else. */
export function numberKey(value: string): string | undefined {
  const written =
    WRITTEN_NUMBER.exec(value)?.[1]?.replaceAll(",", "") ??
    EUROPEAN_NUMBER.exec(value)?.[1]?.replace(/[. ]/g, "").replace(",", ".");
  if (written === undefined) return undefined;
  const [whole = "", fraction] = written.split(".");
  return keyOf(whole, fraction);
}

/** Reports each whole number in a folded text. One that can be read in two ways, such as `84.500`, is reported in both. */
export function eachNumber(text: string, found: Found): void {
  const report = (whole: string, fraction: string | undefined, start: number, end: number): void => {
    found(keyOf(whole, fraction), start, end);
    const scale = matchAt(SCALE, text, end);
    if (scale === null) return;
    const zeros = ZEROS[scale[1]!]!;
    const digits = (fraction ?? "").padEnd(zeros, "0");
    found(keyOf(whole + digits.slice(0, zeros), digits.slice(zeros)), start, end + scale[0].length);
  };
  for (let digits = matchAt(DIGITS, text, 0); digits !== null;) {
    const start = digits.index;
    let end = start + digits[0].length;
    const grouped = matchAt(GROUPED, text, start);
    if (grouped !== null) report(grouped[1]!.replace(/\D/g, ""), grouped[3], start, start + grouped[0].length);
    const fraction = matchAt(FRACTION, text, end);
    if (grouped !== null && grouped[2] !== " ") {
      if (grouped[2] === "." && grouped[0].length === end - start + 4) report(digits[0], fraction![2], start, end + 4);
      end = start + grouped[0].length;
    } else {
      if (fraction !== null) report(digits[0], fraction[2], start, end + fraction[0].length);
      // A comma may be a decimal mark or part two cells, as a space may be a group mark or part two columns.
      if (fraction?.[1] === ".") end += fraction[0].length;
      else report(digits[0], undefined, start, end);
    }
    digits = matchAt(DIGITS, text, end);
  }
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function keyOf(whole: string, fraction: string = ""): string {
  let length = fraction.length;
  while (fraction[length - 1] === "0") length--;
  const digits = whole[0] === "0" ? whole.replace(/^0+(?=\d)/, "") : whole;
  return length === 0 ? digits : `${digits}.${fraction.slice(0, length)}`;
}
