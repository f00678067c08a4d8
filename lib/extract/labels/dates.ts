import type { Found } from "./numbers.ts";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `(${MONTHS.join("|")}|sept|${MONTHS.map((name) => name.slice(0, 3)).join("|")})`;
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th)?`;
const YEAR = String.raw`(\d{4}|\d{2})`;
const GAP = String.raw`[\s,./'+_-]{0,4}`;
const MARK = String.raw`(?: ?[./_-] ?|[ +])`;

/** Each way to write a date, with the orders that its three parts may be in. */
const FORMS = (
  [
    [String.raw`(\d{4})(?:${MARK}|年)(\d{1,2})(?:${MARK}|月)(\d{1,2})`, "ymd"],
    [String.raw`(\d{1,2})${MARK}(\d{1,2})${MARK}(\d{4})`, "mdy dmy"],
    [String.raw`(\d{1,2})[./-](\d{1,2})[./-](\d{2})`, "mdy dmy"],
    [String.raw`(\d{4})(\d{2})(\d{2})`, "ymd"],
    [String.raw`(\d{2})(\d{2})(\d{4})`, "mdy dmy"],
    [String.raw`${MONTH}${GAP}(?:the )?${DAY}(?!\d)${GAP}(?:of )?${YEAR}`, "mdy"],
    [String.raw`${DAY}${GAP}(?:(?:day )?of )?${MONTH}${GAP}(?:of )?${YEAR}`, "dmy"],
    [String.raw`(\d{4})${GAP}${MONTH}${GAP}${DAY}`, "ymd"],
  ] as const
).map(([source, orders]) => ({
  pattern: new RegExp(String.raw`(?<!\d)${source}(?!\d)`, "g"),
  orders: orders.split(" "),
}));
const TIME_OF_DAY = /^[t ]\d\d:\d\d[\d:.+z -]*$/;

/** The days, as `1955-2-20`, that a folded value may name. None if it is not a date. */
export function dateKeys(value: string): string[] {
  const keys: string[] = [];
  // Eight bare digits are more often an id than a date.
  if (value.length > 40 || !/\d\D+\d/.test(value)) return keys;
  eachDate(value, (key, start, end) => {
    if (start === 0 && (end === value.length || TIME_OF_DAY.test(value.slice(end)))) keys.push(key);
  });
  return keys;
}

/** Reports each date in a folded text, once for each day that it may mean. */
export function eachDate(text: string, found: Found): void {
  for (const { pattern, orders } of FORMS) {
    pattern.lastIndex = 0;
    for (let date = pattern.exec(text); date !== null; date = pattern.exec(text)) {
      for (const order of orders) {
        const month = monthNumber(date[order.indexOf("m") + 1]!);
        const day = Number(date[order.indexOf("d") + 1]);
        const year = date[order.indexOf("y") + 1]!;
        if (month < 1 || month > 12 || day < 1 || day > 31) continue;
        for (const century of year.length === 2 ? ["19", "20"] : [""]) {
          found(`${century}${year}-${month}-${day}`, date.index, date.index + date[0].length);
        }
      }
      // A date may begin inside something that only looked like one.
      pattern.lastIndex = date.index + 1;
    }
  }
}

function monthNumber(month: string): number {
  return month.length <= 2 ? Number(month) : MONTHS.findIndex((name) => name.startsWith(month)) + 1;
}
