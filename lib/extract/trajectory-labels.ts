import type { InheritedLabels } from "../core/records/payload.ts";
import type { Policy, TaskLabel } from "../core/records/policy.ts";
import { LabelledFiles } from "./labelled-files.ts";
import { compileLabels, type LabelMatcher } from "./labels/matcher.ts";

export type NamedLabel = InheritedLabels["labels"][number];

export function named(labels: Record<string, TaskLabel> | undefined): NamedLabel[] {
  return Object.entries(labels ?? {}).map(([name, label]) => ({ ...label, name }));
}

/** The labels that a trajectory adds to the policy's, and a matcher for both. It never changes. */
export class TrajectoryLabels {
  static readonly empty = new TrajectoryLabels([]);
  readonly own: readonly NamedLabel[];
  readonly #compiled = new WeakMap<Policy, { matcher: LabelMatcher; ofFiles: LabelledFiles[] }>();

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

  files(policy: Policy): LabelledFiles[] {
    return this.#compile(policy).ofFiles;
  }

  /** The labels that a step carries by reading these entries. */
  ofPaths(policy: Policy, entries: readonly string[]): string[] {
    return this.files(policy).flatMap(({ label, isCarriedBy }) => (entries.some(isCarriedBy) ? [label] : []));
  }

  #compile(policy: Policy): { matcher: LabelMatcher; ofFiles: LabelledFiles[] } {
    let compiled = this.#compiled.get(policy);
    if (!compiled) {
      const all = [...named(policy.labels), ...this.own];
      const ofFiles = all.flatMap((label) => (label.paths?.length ? [new LabelledFiles(label.name, label)] : []));
      compiled = { matcher: compileLabels(all), ofFiles };
      this.#compiled.set(policy, compiled);
    }
    return compiled;
  }
}
