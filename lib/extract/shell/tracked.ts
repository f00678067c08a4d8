import { isOutside } from "../workspace.ts";
import { textOf } from "./argument.ts";
import { nameOf } from "./proof/programs.ts";
import type { Trace, Visit } from "./proof/trace.ts";

/** The options, however shortened, with which git also opens files that it does not track. */
const UNTRACKED = /^--(?:no-ind|unt|no-exc|add-f)/;

/** The entries whose contents a command opens only through git, and so only as far as git tracks them. */
export function trackedEntries({ root }: Trace): string[] {
  const [byGit, byOthers] = [new Set<string>(), new Set<string>()];
  const collect = (visit: Visit): void => {
    const opened = visit.entries.flatMap(([list, entry]) => (list === "contents" ? [entry] : []));
    // `git diff` compares any files once one of them is outside the repository.
    const isTracked =
      nameOf(visit) === "git" &&
      !visit.words!.some((word) => word.unknown || UNTRACKED.test(textOf(word))) &&
      !opened.some(isOutside);
    for (const entry of opened) (isTracked ? byGit : byOthers).add(entry);
    visit.inner.forEach(collect);
  };
  collect(root);
  return [...byGit].filter((entry) => !byOthers.has(entry));
}
