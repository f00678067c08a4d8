import { COMMON_WORDS } from "./common-words.ts";
import { unescapeText } from "./escapes.ts";

export interface Member {
  /** The nearest key above it, in a dict. */
  key?: string;
  value: string;
}

const COLLECTION = /^(?:\[.*\]|\{.*\}|\(\s*['"].*\))$/s;
const CONSTANT = /^(?:true|false|null|none)$/i;
const DELIMITERS = "[]{}(),:";
const SHORTEST_MEMBER = 3;

export function isCollection(value: string): boolean {
  return COLLECTION.test(value);
}

/** The members, at any depth, of a list or dict written as JSON or by Python. Keys are names, not members. */
export function membersOf(collection: string): Member[] {
  const members = new Map<string, Member>();
  const keys: (string | undefined)[] = [];
  const open: string[] = [];
  let last = "";
  for (let at = 0; at < collection.length;) {
    const character = collection[at]!;
    if (DELIMITERS.includes(character)) {
      const key = keys[open.length];
      if (character === ":") keys[open.length] = last;
      else if (last !== "") members.set(`${key}:${last}`, { key, value: last });
      if ("[{(".includes(character)) keys[open.push(character)] = key;
      else if ("]})".includes(character)) open.pop();
      last = "";
      at++;
    } else if (character.trim() === "") at++;
    else if (character === '"' || character === "'") {
      const end = closingQuote(collection, at);
      last = unescapeText(collection.slice(at + 1, end));
      at = end + 1;
    } else {
      const start = at;
      const ends = open.at(-1) === "{" ? DELIMITERS : DELIMITERS.replace(":", "");
      while (at < collection.length && !ends.includes(collection[at]!)) at++;
      const bare = collection.slice(start, at).trim();
      // A word before a bracket is a constructor, such as Decimal('1.50').
      last = CONSTANT.test(bare) || collection[at] === "(" ? "" : bare;
    }
  }
  return [...members.values()];
}

function closingQuote(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== text[opening]) at += text[at] === "\\" ? 2 : 1;
  return at;
}

/** A member such as `1` or `the` would match nearly every message. Two characters of Chinese are a whole name. */
export function tellsSomething(member: string): boolean {
  if (member.length < SHORTEST_MEMBER) return member.length === 2 && member >= "\u2e80";
  if (/^-?\d{1,2}(?:\.0+)?$/.test(member)) return false;
  // "Will" is a name, and "WHO" an organisation.
  return !COMMON_WORDS.has(member);
}
