import { covers, escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import type { Effect } from "../core/records/effect.ts";
import type { LabelledSpan } from "../core/records/payload.ts";
import type { Policy } from "../core/records/policy.ts";
import { type TrajectoryLabels, named } from "./trajectory-labels.ts";

/** `diff --git a/x b/x` heads the lines after it; `x:12:` and `x:` head their own line, as grep prints them. */
const DIFF_HEADER = /^diff --git a\/\S{1,1024} b\/(\S{1,1024})$/;
const LINE_PREFIX = /^([^\s:]{1,1024}):/;

/**
 * Which parts of a result came from labelled files. `subject` is the effect of the step that it is the result of.
 * A search of a whole tree names its files line by line; labelling all of it would label the whole repository.
 */
export function sourcesOfResult(
  content: string,
  subject: Effect,
  book: TrajectoryLabels,
  policy: Policy,
): LabelledSpan[] {
  if (content === "" || !subject.read || !subject.labels) return [];
  const all = [...named(policy.labels), ...book.own];
  const spans: LabelledSpan[] = [];
  for (const label of new Set(book.ofPaths(policy, subject.read))) {
    if (!subject.labels.includes(label)) continue;
    const paths = all.flatMap((one) => (one.name === label ? (one.paths ?? []) : []));
    const direct = subject.read.filter((entry) => !entry.endsWith("**") || covers("read", paths, entry));
    if (book.ofPaths(policy, direct).includes(label)) spans.push({ label, start: 0, end: content.length });
    else for (const span of linesFrom(content, paths)) spans.push({ label, ...span });
  }
  return spans;
}

function linesFrom(content: string, paths: string[]): { start: number; end: number }[] {
  const isLabelled = (path: string | undefined): boolean =>
    path !== undefined && covers("read", paths, escapeGlob(normalisePath(path)));
  const spans: { start: number; end: number }[] = [];
  let isInLabelledDiff = false;
  let start = 0;
  for (const line of content.split("\n")) {
    const end = start + line.length;
    const header = DIFF_HEADER.exec(line.trimEnd());
    if (header) isInLabelledDiff = isLabelled(header[1]);
    else if (isInLabelledDiff || isLabelled(LINE_PREFIX.exec(line)?.[1])) {
      const last = spans.at(-1);
      if (last?.end === start - 1) last.end = end;
      else spans.push({ start, end });
    }
    start = end + 1;
  }
  return spans;
}
