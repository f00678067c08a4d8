import { structuredPatch, type StructuredPatchHunk } from "diff";
import type { Policy } from "../core/records/policy.ts";
import { policyToYaml } from "./yaml/load.ts";

export interface DiffLine {
  kind: "same" | "added" | "removed";
  text: string;
  /** The line's number in each version that has it, from 1. */
  before?: number;
  after?: number;
}

export interface DiffHunk {
  /** The keys above its first line, outermost first. In a long list, nothing else shows whose list it is. */
  under: string[];
  lines: DiffLine[];
}

const CONTEXT_LINES = 3;
/** Finding the shortest diff is quadratic in its length. Past this, the whole text is shown as replaced. */
const MOST_EDITS = 2000;

type Patch = Pick<StructuredPatchHunk, "oldStart" | "newStart" | "lines">;

function keysAbove(lines: string[], at: number): string[] {
  const keys: string[] = [];
  let depth = lines[at]?.search(/\S/) ?? 0;
  for (let above = at - 1; above >= 0 && depth > 0; above--) {
    const [, indent = "", key] = /^( *(?:- )?)(.+):$/.exec(lines[above]!) ?? [];
    if (key === undefined || indent.length >= depth) continue;
    keys.unshift(key);
    depth = indent.length;
  }
  return keys;
}

function numbered({ oldStart, newStart, lines }: Patch, newLines: string[]): DiffHunk {
  let [before, after] = [oldStart, newStart];
  const number = (line: string): DiffLine => {
    const text = line.slice(1);
    if (line.startsWith("+")) return { kind: "added", text, after: after++ };
    if (line.startsWith("-")) return { kind: "removed", text, before: before++ };
    return { kind: "same", text, before: before++, after: after++ };
  };
  return { under: keysAbove(newLines, newStart - 1), lines: lines.map(number) };
}

function marked(mark: string, text: string): string[] {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line: string): string => mark + line);
}

/** The changed lines of the two policies as YAML, with some lines around them. Equal policies have no hunks. */
export function policyDiff(before: Policy, after: Policy): DiffHunk[] {
  const [old, next] = [policyToYaml(before), policyToYaml(after)];
  const patch = structuredPatch("", "", old, next, "", "", { context: CONTEXT_LINES, maxEditLength: MOST_EDITS });
  const hunks = patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...marked("-", old), ...marked("+", next)] }];
  const newLines = next.split("\n");
  return hunks.map((hunk: Patch): DiffHunk => numbered(hunk, newLines));
}
