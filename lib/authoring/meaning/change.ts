import { own } from "../../core/records/json.ts";
import type { Duration } from "../../core/records/names.ts";

/** What a change does to authority: that of agents to act, and of people to decide. */
export type Direction = "widens" | "narrows" | "both" | "neutral" | "unknown";

export interface Change {
  path: string[];
  sentence: string;
  direction: Direction;
}

/** Makes the changes to one entry of a section. */
export type Say = (direction: Direction, sentence: string, ...fields: string[]) => void;

export interface EntryDescriber<Entry> {
  added: (entry: Entry, id: string, say: Say) => void;
  removed: (entry: Entry, id: string, say: Say) => void;
  changed: (versions: Versions<Entry>, id: string, say: Say) => void;
}

export interface Versions<Value> {
  before: Value;
  after: Value;
}

export function sayingInto(changes: Change[], ...path: string[]): Say {
  return (direction: Direction, sentence: string, ...fields: string[]): void => {
    changes.push({ path: [...path, ...fields], sentence, direction });
  };
}

export function describeSection<Entry>(
  section: string,
  tables: Versions<Record<string, Entry> | undefined>,
  describer: EntryDescriber<Entry>,
): Change[] {
  const changes: Change[] = [];
  for (const id of Object.keys({ ...tables.before, ...tables.after }).sort()) {
    const [before, after, say] = [own(tables.before, id), own(tables.after, id), sayingInto(changes, section, id)];
    if (before !== undefined && after !== undefined) describer.changed({ before, after }, id, say);
    else if (after !== undefined) describer.added(after, id, say);
    else if (before !== undefined) describer.removed(before, id, say);
  }
  return changes;
}

/** The items of the first list that the second lacks. */
export function without(items: readonly string[] = [], others: readonly string[] = []): string[] {
  const known = new Set(others);
  return [...new Set(items)].filter((item: string): boolean => !known.has(item));
}

/** `a, b and c`. Nothing is left out, since the one that matters could be the last. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

export function quoted(text: string): string {
  return `“${text}”`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const UNITS: Readonly<Record<string, string>> = { s: "second", m: "minute", h: "hour", d: "day" };

export function spelled(duration: Duration): string {
  return counted(Number(duration.slice(0, -1)), UNITS[duration.slice(-1)] ?? "");
}

export function ending(until: string): string {
  return until.includes("T") ? `at ${until}` : `at the start of ${until} (UTC)`;
}

/** An ISO time as `2030-01-31 09:30:00 UTC`. */
export function when(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}
