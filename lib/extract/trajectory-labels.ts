import { overlaps } from "../core/policy/glob/glob.ts";
import type { InheritedLabels } from "../core/records/payload.ts";
import type { Policy, TaskLabel } from "../core/records/policy.ts";
import { compileLabels, type LabelMatcher } from "./labels/matcher.ts";

export type NamedLabel = InheritedLabels["labels"][number];

export function named(labels: Record<string, TaskLabel> | undefined): NamedLabel[] {
  return Object.entries(labels ?? {}).map(([name, label]) => ({ ...label, name }));
}

/** The labels that a trajectory adds to the policy's, and a matcher for both. It never changes. */
export class TrajectoryLabels {
  static readonly empty = new TrajectoryLabels([]);
  readonly own: readonly NamedLabel[];
  readonly #compiled = new WeakMap<Policy, { matcher: LabelMatcher; ofFiles: NamedLabel[] }>();

  private constructor(own: NamedLabel[]) {
    this.own = own;
  }

  with(labels: NamedLabel[]): TrajectoryLabels {
    const known = new Set(this.own.map((label) => JSON.stringify(label)));
    const added = known.size === 0 ? labels : labels.filter((label) => !known.has(JSON.stringify(label)));
    return added.length === 0 ? this : new TrajectoryLabels([...this.own, ...added]);
  }

  matcher(policy: Policy): LabelMatcher {
    return this.#compile(policy).matcher;
  }

  /** The labels whose files any of these entries may name. */
  ofPaths(policy: Policy, entries: readonly string[]): string[] {
    const isNamed = (pattern: string): boolean => entries.some((entry) => overlaps("read", entry, pattern));
    return this.#compile(policy).ofFiles.flatMap(({ name, paths }) => (paths?.some(isNamed) ? [name] : []));
  }

  #compile(policy: Policy): { matcher: LabelMatcher; ofFiles: NamedLabel[] } {
    let compiled = this.#compiled.get(policy);
    if (!compiled) {
      const all = [...named(policy.labels), ...this.own];
      compiled = { matcher: compileLabels(all), ofFiles: all.filter(({ paths }) => paths?.length) };
      this.#compiled.set(policy, compiled);
    }
    return compiled;
  }
}
