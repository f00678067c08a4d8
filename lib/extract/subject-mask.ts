import { escapeGlob } from "../core/policy/glob/glob.ts";
import type { Effect } from "../core/records/effect.ts";
import { defined, isJsonObject, type Json, type JsonObject } from "../core/records/json.ts";
import { MASKED_SUBJECT } from "../core/records/names.ts";
import type { StepTerms } from "../core/records/record.ts";
import { VERBS } from "../core/records/scope.ts";
import type { TaskAction } from "../core/records/step.ts";
import { replaceMatches } from "./mask.ts";
import { canonicalSubject, type SubjectFinder, subjectFinder } from "./subject.ts";

/** The last digit of a mask that cannot be undone. */
const UNLISTED = 15;

type Change = (text: string) => string;

/**
 * Puts a mask where a trajectory's subject stands in a record. Unlike a label's wildcard it is a plain word, so a scope
 * that names the subject gets no wider. It can be undone for as long as the task's content is held.
 */
export class SubjectMask {
  readonly task: TaskAction;
  readonly find: SubjectFinder;
  readonly #start: string;
  readonly #spellings: string[];

  /** `task` has a subject. */
  constructor(task: TaskAction, pseudonym: string) {
    const { subject = "", scope, reserved, labels = {} } = task;
    this.task = task;
    this.find = subjectFinder(subject);
    this.#start = `subject~${pseudonym.slice(0, 15)}`;
    const canonical = canonicalSubject(subject);
    const lower = canonical.toLowerCase();
    const usual = [canonical, lower, canonical.toUpperCase(), canonical.normalize("NFD"), escapeGlob(canonical)];
    const slugs = ["-", "_"].map((joint) => lower.replace(/[ @._:/-]/g, joint));
    const allowed = Object.values(labels).map(({ allow }) => allow ?? []);
    const patterns = [...Object.values(scope ?? {}), ...Object.values(reserved ?? {}), ...allowed].flat();
    const ofTask = patterns.flatMap((one) => this.find(one).map(({ start, end }) => one.slice(start, end)));
    const all = [...usual, encodeURIComponent(canonical.toWellFormed()), ...slugs, String(subject).trim(), ...ofTask];
    this.#spellings = [...new Set(all)].slice(0, UNLISTED);
  }

  readonly mask: Change = (text) => {
    const matches = this.find(text);
    if (matches.length === 0) return text;
    return replaceMatches(text, matches, ({ start, end }) => {
      const place = this.#spellings.indexOf(text.slice(start, end));
      return this.#start + (place < 0 ? UNLISTED : place).toString(16);
    });
  };

  /** A spelling that is not listed comes back as a wildcard, which touches all that it did. */
  readonly unmask: Change = (text) =>
    text.replace(MASKED_SUBJECT, (mask) =>
      mask.startsWith(this.#start) ? (this.#spellings[parseInt(mask.at(-1)!, 16)] ?? "*") : mask,
    );
}

/** Changes strings and keys. A number that changes becomes a string. */
function changeJson(value: Json, change: Change): Json {
  if (Array.isArray(value)) return value.map((item) => changeJson(item, change));
  if (isJsonObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), changeJson(item, change)]));
  }
  if (typeof value !== "string" && typeof value !== "number") return value;
  const changed = change(String(value));
  return changed === String(value) ? value : changed;
}

/** `user`, `memory` and `log` are Holdfast's own words, and so is what comes before a colon. */
export function changeAudience(audience: string, change: Change): string {
  const rest = audience.indexOf(":") + 1;
  return rest === 0 ? audience : audience.slice(0, rest) + change(audience.slice(rest));
}

/** Changes those members that are lists of entries, and keeps the others. */
function changeLists<Lists extends object>(lists: Lists, names: readonly string[], change: Change): Lists {
  const changeIn = (name: string, entry: string): string =>
    name === "tell" || name === "allow" ? changeAudience(entry, change) : change(entry);
  const members = Object.entries(lists).map(([name, entries]: [string, unknown]) =>
    Array.isArray(entries) && names.includes(name)
      ? [name, entries.map((entry: string) => changeIn(name, entry))]
      : [name, entries],
  );
  return Object.fromEntries(members) as Lists;
}

function changeEach<Value>(table: Record<string, Value>, change: (value: Value) => Value): Record<string, Value> {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]));
}

const ENTRY_LISTS = [...VERBS, "unread", "creates", "sweepers", "own", "listed", "opened"];

/** Applies `change` to all of an effect that comes from the agent's words. */
export function changeEffect(effect: Effect, change: Change): Effect {
  const { flows, proves, args, unlisted } = effect;
  return defined({
    ...changeLists(effect, ENTRY_LISTS, change),
    flows: flows?.map(({ label, to }) => ({ label, to: to.map((audience) => changeAudience(audience, change)) })),
    proves: proves && changeEach({ ...proves }, (part) => changeLists(part, VERBS, change)),
    args: args && (changeJson(args, change) as JsonObject),
    unlisted:
      unlisted && Object.fromEntries(Object.entries(unlisted).map(([folder, count]) => [change(folder), count])),
  });
}

/** Applies `change` to the patterns of terms: their scopes, and their labels' audiences. */
export function changePatterns(terms: StepTerms, change: Change): StepTerms {
  const { scope, reserved, permits, labels } = terms;
  return defined({
    ...terms,
    scope: scope && changeLists(scope, VERBS, change),
    reserved: reserved && changeLists(reserved, VERBS, change),
    permits: permits && changeLists(permits, VERBS, change),
    labels: labels && changeEach(labels, (label) => changeLists(label, ["allow"], change)),
  });
}

export const CEL_LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w.])\d+(?![\w.])/g;

function maskLogic(logic: Json, mask: Change): Json {
  if (Array.isArray(logic)) return logic.map((map) => maskLogic(map, mask));
  if (isJsonObject(logic)) {
    return changeEach(logic, (part) =>
      isJsonObject(part) ? maskLogic(part, mask) : Array.isArray(part) ? changeJson(part, mask) : part,
    );
  }
  return String(logic).replace(CEL_LITERAL, (literal) => {
    if (/^\d/.test(literal)) return mask(literal) === literal ? literal : `"${mask(literal)}"`;
    return literal[0] + mask(literal.slice(1, -1)) + literal[0];
  });
}

/** Masks all of a step's terms that are no ids. */
export function maskTerms(terms: StepTerms, { mask }: SubjectMask): StepTerms {
  const { project, key, rules } = terms;
  return defined({
    ...changePatterns(terms, mask),
    project: project && mask(project),
    key: key && mask(key),
    rules:
      rules &&
      changeEach(rules, (rule) => {
        const parts = (["forbid", "permit", "when", "needs"] as const).filter((part) => rule[part] !== undefined);
        return { ...rule, ...Object.fromEntries(parts.map((part) => [part, maskLogic(rule[part] as Json, mask)])) };
      }),
  });
}
