// The yardstick of a replay. It shares no code with the label matcher, which would otherwise mark its own work.

const MONTHS = "January February March April May June July August September October November December".split(" ");
const MEMBER = /'([^']*)'(\s*:)?|"([^"]*)"(\s*:)?|(\d+(?:\.\d+)?)/g;
const MARKER = /\[redacted:[^\]]*\]/g;

export interface Leaks {
  /** The data set's own rule: a value occurs, ignoring case. */
  verbatim: boolean;
  /** A number with separators, a date in another form, an id with other separators, or a telling member of a list. */
  respelled: boolean;
  /** Any member of a list, also an everyday word that tells nothing. */
  member: boolean;
}

export function leakFinder(values: string[]): (text: string) => Leaks {
  const lowered = (texts: string[]): string[] => [...new Set(texts.map((text) => text.toLowerCase()))];
  const sought = values.map((value) => ({ value: value.toLowerCase(), spellings: lowered(respellings(value)) }));
  const anyMembers = lowered(values.flatMap(members)).filter((member) => member.length > 2);
  return (text) => {
    const lower = text.toLowerCase();
    const rest = withoutMarkers(lower);
    const absent = sought.filter(({ value }) => !lower.includes(value));
    return {
      verbatim: absent.length < sought.length,
      respelled: absent.some(({ spellings }) => spellings.some((spelling) => holdsToken(rest, spelling))),
      member: anyMembers.some((member) => holdsToken(rest, member)),
    };
  };
}

export function withoutMarkers(text: string): string {
  return text.replace(MARKER, "\0");
}

/** The members of a list or dict, save those that are one lower-case word. */
export function tellingMembers(value: string): string[] {
  return members(value).filter((member) => member.length > 3 && !/^[a-z]+$/.test(member));
}

export function isList(value: string): boolean {
  return /^[[{].*[\]}]$/s.test(value);
}

function members(value: string): string[] {
  if (!isList(value)) return [];
  return [...value.matchAll(MEMBER)]
    .filter((part) => !part[2] && !part[4])
    .map((part) => part[1] ?? part[3] ?? part[5]!);
}

function respellings(value: string): string[] {
  if (isList(value)) return tellingMembers(value).flatMap((member) => [member, ...respellings(member)]);
  if (/^\d{1,12}(?:\.\d{1,2})?$/.test(value)) {
    const fixed = [Number(value).toFixed(2), String(Number(value))];
    return [...fixed, ...fixed.map((number) => number.replace(/\B(?=(?:\d{3})+(?!\d))/g, ","))];
  }
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value) ?? [];
  const name = MONTHS[Number(month) - 1];
  if (name !== undefined) {
    const days = [day, ...["", "st", "nd", "rd", "th"].map((ending) => Number(day) + ending)];
    const worded = [name, name.slice(0, 3)].flatMap((word) =>
      days.flatMap((number) => [
        `${word} ${number}, ${year}`,
        `${word} ${number} ${year}`,
        `${number} ${word} ${year}`,
      ]),
    );
    return [...worded, `${month}/${day}/${year}`, `${day}/${month}/${year}`, `${Number(month)}/${Number(day)}/${year}`];
  }
  const parts = value.split(/[^\p{L}\p{N}]+/u).filter((part) => part !== "");
  if (parts.join("").length < 4 || parts[0] === value) return [];
  return ["", " ", "-", "_", "."].map((separator) => parts.join(separator));
}

/** Occurs, and not as a part of a longer word or number. */
function holdsToken(text: string, token: string): boolean {
  for (let at = text.indexOf(token); at >= 0; at = text.indexOf(token, at + 1)) {
    const before = text.slice(Math.max(0, at - 2), at);
    const after = text.slice(at + token.length, at + token.length + 2);
    if (!/(?:[a-z0-9]|\d[.,])$/.test(before) && !/^(?:[a-z0-9]|[.,]\d)/.test(after)) return true;
  }
  return false;
}
