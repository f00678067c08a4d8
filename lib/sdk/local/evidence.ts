import type { Action } from "../../core/records/step.ts";

/** A reported result, and what it was the result of. */
export interface Reported {
  id: string;
  subject: string;
}

const CITED_OF_EACH_TYPE = 12;
const KINDS_CITED = 48;
const LONGEST_SHAPE = 2000;

/** FNV-1a, twice over. It only finds notes again; the gate checks what they name. Loading a real hash takes longer. */
export function shortHash(text: string): string {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x01000193);
    second = Math.imul(second ^ first ^ (first >>> 15), 0x01000193);
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Commands that only look around. Agents run so many that they would crowd out a test run. */
const LOOKING =
  /^(?:(?:cat|cd|echo|find|[ef]?grep|head|ls|pwd|rg|sed|sort|tail|wc|git (?:diff|log|show|status))(?: |$)|$)/;

/** A command's programs, subcommands and operators. Commands of one shape mostly prove the same. */
function shapeOf(command: string): string | undefined {
  const pieces = command.slice(0, LONGEST_SHAPE).split(/([|&;\n]+)/);
  const heads = pieces.map((piece, place) =>
    place % 2 === 1 ? piece : (/^(?:\w+=\S* +)*\S*(?: +[a-z-][\w:-]*(?!\S)){0,3}/.exec(piece.trim())?.[0] ?? ""),
  );
  return heads.every((head, place) => place % 2 === 1 || LOOKING.test(head)) ? undefined : heads.join(" ");
}

/** `TYPE:HASH`, which is equal for the same action done again, and then `:KIND` for a command's shape or a tool. */
export function subjectOf(action: Action): string {
  const kind = action.type === "shell" ? shapeOf(action.command) : action.type === "tool" ? action.name : undefined;
  return `${action.type}:${shortHash(JSON.stringify(action))}${kind === undefined ? "" : `:${shortHash(kind)}`}`;
}

/**
 * What to cite, from results in the order they came: the latest few of each type of action, and beyond those the latest
 * of each kind. So `npm test` is still cited after `npm test | tail`, which proves less, and after a long look around.
 * Only the last result of an action is cited.
 */
export function citable(results: Reported[]): string[] {
  const seen = new Set<string>();
  const kinds = new Set<string>();
  const counts = new Map<string, number>();
  return results.toReversed().flatMap(({ id, subject }) => {
    if (seen.has(subject)) return [];
    seen.add(subject);
    const [type = "", , kind] = subject.split(":");
    counts.set(type, (counts.get(type) ?? 0) + 1);
    const isNewKind = kind !== undefined && !kinds.has(kind) && kinds.size < KINDS_CITED;
    if (isNewKind) kinds.add(kind);
    return isNewKind || counts.get(type)! <= CITED_OF_EACH_TYPE ? [id] : [];
  });
}
