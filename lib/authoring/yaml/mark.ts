import { policyProblems } from "../../core/policy/validate/validate.ts";
import { describePath, type Problem } from "../../core/policy/validate/problem.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import { ENTRY_DEPTH } from "../edits.ts";
import { policyToYaml } from "./load.ts";

/** The comment by which a policy's file says which version it is a copy of. */
export interface Mark {
  ledger: string;
  version: number;
  /** The motions that were proposed from it since. */
  proposed?: string[];
}

const MARK_LINES = /(?<=^[\ufeff \t]*)#[ \t]*holdfast:[ \t]*version\b.*/gim;
const MARK = /version +([1-9]\d{0,8}) +of +ledger +([0-9a-f]{64})(?:, *proposed +as((?: +m\d{1,15})+))?\s*$/i;
const SPARED = "# holdfast: ratified before today's checks: ";

export function markLine({ ledger, version, proposed = [] }: Mark): string {
  const motions = proposed.length > 0 ? `, proposed as ${proposed.join(" ")}` : "";
  return `# holdfast: version ${version} of ledger ${ledger}${motions}`;
}

/** The comment's text, wherever it stands. It may be damaged. */
export function markLinesIn(text: string): string[] {
  return text.match(MARK_LINES) ?? [];
}

/** Throws on a damaged mark, which must not pass for none. */
export function markIn(text: string, file: string): Mark | undefined {
  const [first, second] = text.matchAll(MARK_LINES);
  if (!first) return undefined;
  const [, version, ledger, proposed] = MARK.exec(first[0]) ?? [];
  if (ledger && !second) {
    return { ledger: ledger.toLowerCase(), version: Number(version), proposed: proposed?.trim().split(/ +/) };
  }
  const line = text.slice(0, (second ?? first).index).split(/\r\n?|\n/).length;
  const message = second
    ? "this is a second comment that names a version; keep the one with the lower version"
    : 'this comment should read "# holdfast: version NUMBER of ledger DIGEST"; mend or delete it';
  throw new HoldfastError("invalid", `${file}:${line}:1: ${message}`, {
    problems: [{ path: [], message, line, column: 1 }],
  });
}

export function withMark(text: string, mark: Mark): string {
  if (markLinesIn(text).length > 0) return text.replace(MARK_LINES, markLine(mark));
  return `${markLine(mark)}\n${text}`;
}

function entryOf({ path }: Problem): string {
  return describePath(path.slice(0, ENTRY_DEPTH));
}

/** A ledger's policy as a file. Entries that only an earlier release let through are named, for `policy check`. */
export function markedYaml(policy: Policy, mark: Mark): string {
  const spared = [...new Set(policyProblems(policy).map(entryOf))].map((entry) => SPARED + entry);
  return [markLine(mark), ...spared, policyToYaml(policy)].join("\n");
}

/** Tells whether a file names a problem's entry as one that its ledger already has. */
export function sparedIn(text: string): (problem: Problem) => boolean {
  const lines = new Set(text.split(/[\r\n]/).map((line) => line.trim()));
  return (problem) => lines.has(SPARED + entryOf(problem));
}
