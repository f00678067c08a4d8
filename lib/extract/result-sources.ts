import type { Effect } from "../core/records/effect.ts";
import type { LabelledSpan } from "../core/records/payload.ts";
import { copiesAmong } from "./copies.ts";
import type { LabelledFiles } from "./labelled-files.ts";
import type { Work } from "./labels/pace.ts";
import { linesFrom } from "./search-lines.ts";

/**
 * Which parts of a result came from labelled files. `subject` is the effect of the step that it is the result of.
 * A search of a whole tree is read line by line; labelling all of it would label the whole repository.
 */
export function* sourcesOfResult(
  content: string,
  subject: Effect,
  all: LabelledFiles[],
  writers: readonly Effect[] = [],
): Work<LabelledSpan[]> {
  if (content === "" || !subject.read || all.length === 0) return [];
  const listed = new Set(subject.listed);
  const read = subject.read.filter((entry) => !listed.has(entry));
  const copies = subject.labels ? copiesAmong(read, writers, all) : [];
  const spans: LabelledSpan[] = [];
  for (const label of new Set(all.map((files) => files.label))) {
    const isCarried = subject.labels?.includes(label) ?? false;
    // A folder that is not taken to hold the files may still turn out to.
    const files = all.filter((one) => one.label === label && (isCarried || one.isNamed));
    const copy = copies.find((one) => one.label === label);
    if (copy?.isWhole || (isCarried && files.some((one) => read.some(one.isOpenedBy)))) {
      spans.push({ label, start: 0, end: content.length });
    } else if (copy || files.some((one) => read.some(one.mayHold))) {
      for (const span of yield* linesFrom(content, files, read)) spans.push({ label, ...span });
    }
  }
  return spans;
}
