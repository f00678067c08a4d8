import type { Effect } from "../records/effect.ts";
import { dialectOfList } from "./cel/lists.ts";
import { entryGlob, type Glob } from "./glob/syntax.ts";
import { escapeGlob } from "./glob/glob.ts";
import { foldCase } from "./map/patterns.ts";
import type { Clause, Guard, Subject } from "./rule-guards.ts";

/** Longer keys are cut, which only makes them match more. */
const LONGEST_KEY = 128;

interface Branch {
  /** Rules whose pattern goes on with a wildcard from here, and those whose pattern ends here. */
  open: number[];
  closed: number[];
  next: Map<number, Branch>;
}

/** A subject's rules by how their patterns start and, where that says more (`*.example.com`), by how they end. */
interface Tries {
  subject: Subject;
  foldsCase: boolean;
  starts: Branch;
  ends: Branch | undefined;
}

function branch(): Branch {
  return { open: [], closed: [], next: new Map() };
}

function codeAt(text: string, depth: number, backwards: boolean): number {
  return text.charCodeAt(backwards ? text.length - 1 - depth : depth);
}

function keyOf({ glob }: Guard): { text: string; backwards: boolean; closed: boolean } {
  if (glob === undefined) return { text: "", backwards: false, closed: false };
  const backwards = glob.suffix.length > glob.prefix.length - glob.anchor.length;
  const text = backwards ? glob.suffix : glob.prefix;
  return { text, backwards, closed: glob.shape === "literal" && text.length <= LONGEST_KEY };
}

function nameOf(guard: Guard): string {
  const { text, backwards } = keyOf(guard);
  return `${guard.subject} ${backwards} ${text}`;
}

function collectBelow(from: Branch, found: number[]): void {
  for (const rule of from.closed) found.push(rule);
  for (const child of from.next.values()) {
    for (const rule of child.open) found.push(rule);
    collectBelow(child, found);
  }
}

function collect(root: Branch, entry: Glob, backwards: boolean, found: number[]): void {
  const text = backwards ? entry.suffix : entry.prefix;
  let at: Branch | undefined = root;
  for (let depth = 0; at !== undefined; depth += 1) {
    for (const rule of at.open) found.push(rule);
    if (depth === text.length) {
      if (entry.shape === "literal") for (const rule of at.closed) found.push(rule);
      else collectBelow(at, found);
      return;
    }
    at = at.next.get(codeAt(text, depth, backwards));
  }
}

/** Finds the rules that may apply to a step, in time that depends on those and not on the rest. */
export class RuleIndex {
  private readonly unguarded: number[] = [];
  private readonly subjects = new Map<string, Tries>();
  private readonly count: number;

  /** Files each rule under its rarest clause. A rule is known by its position. */
  constructor(rules: readonly Clause[][]) {
    this.count = rules.length;
    const uses = new Map<string, number>();
    for (const name of rules.flat(2).map(nameOf)) uses.set(name, (uses.get(name) ?? 0) + 1);
    const add = (sum: number, guard: Guard): number =>
      sum + (uses.get(nameOf(guard)) ?? 0) + (guard.subject === "type" ? 1 : 1 / (1 + keyOf(guard).text.length));
    rules.forEach((clauses: Clause[], rule: number): void => {
      const [rarest] = clauses.toSorted((a: Clause, b: Clause): number => a.reduce(add, 0) - b.reduce(add, 0));
      if (rarest === undefined) this.unguarded.push(rule);
      else for (const guard of rarest) this.file(guard, rule);
    });
  }

  private file(guard: Guard, rule: number): void {
    const { subject, foldsCase = false } = guard;
    const name = `${subject} ${foldsCase}`;
    const tries = this.subjects.get(name) ?? { subject, foldsCase, starts: branch(), ends: undefined };
    this.subjects.set(name, tries);
    const { text, backwards, closed } = keyOf(guard);
    let at = backwards ? (tries.ends ??= branch()) : tries.starts;
    for (let depth = 0; depth < Math.min(text.length, LONGEST_KEY); depth += 1) {
      const code = codeAt(text, depth, backwards);
      const child = at.next.get(code) ?? branch();
      at.next.set(code, child);
      at = child;
    }
    (closed ? at.closed : at.open).push(rule);
  }

  /** Positions in ascending order. Every rule that is left out is false for this step. */
  candidates(step: { effect: Effect; agent: string; role: string; project?: string }): readonly number[] {
    let found: number[] = [];
    const look = ({ starts, ends }: Tries, entry: Glob): void => {
      collect(starts, entry, false, found);
      if (ends !== undefined) collect(ends, entry, true, found);
      if (found.length > 2 * this.count) found = [...new Set(found)];
    };
    for (const tries of this.subjects.values()) {
      const { subject, foldsCase } = tries;
      if (subject === "type") look(tries, entryGlob.name(step.effect.type));
      else if (subject === "agent" || subject === "role") look(tries, entryGlob.name(escapeGlob(step[subject])));
      else if (subject === "project") {
        const { project = "" } = step;
        look(tries, entryGlob.name(escapeGlob(foldsCase ? foldCase(project) : project)));
      } else {
        const parse = entryGlob[dialectOfList(subject)];
        for (const entry of step.effect[subject] ?? []) look(tries, parse(foldsCase ? foldCase(entry) : entry));
      }
    }
    if (found.length === 0) return this.unguarded;
    if (found.length === 1 && this.unguarded.length === 0) return found;
    return [...new Set(found), ...this.unguarded].sort((a: number, b: number): number => a - b);
  }
}
