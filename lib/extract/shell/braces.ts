import type { Word, WordPart } from "unbash";
import { type Findings, LIMITS, LimitReached } from "./findings.ts";

/** Source text in pieces. Only an unquoted brace or comma is a piece on its own. */
type Pieces = string[];

const SEQUENCE = /^(?:(-?\d{1,9})\.\.(-?\d{1,9})|([a-z])\.\.([a-z])|([A-Z])\.\.([A-Z]))(?:\.\.(-?\d{1,9}))?$/;

function cut(text: string): Pieces {
  return text.match(/\\.|[{},]|[^\\{},]+|\\/gs) ?? [];
}

function piecesOf(part: WordPart): Pieces {
  if (part.type === "BraceExpansion" && part.parts) return ["{", ...part.parts.flatMap(piecesOf), "}"];
  const isBare = part.type === "Literal" || part.type === "BraceExpansion";
  return isBare || (part.type === "Glob" && !/["'$`]/.test(part.text)) ? cut(part.text) : [part.text];
}

function sequence(text: string): Pieces[] | undefined {
  const found = SEQUENCE.exec(text);
  if (!found) return undefined;
  const ends = found.slice(1, 7).filter((end: string | undefined): boolean => end !== undefined);
  const numeric = found[1] !== undefined;
  const [from = 0, to = 0] = ends.map((end: string): number => (numeric ? Number(end) : end.charCodeAt(0)));
  const step = (Math.abs(Number(found[7] ?? 1)) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  if (length > LIMITS.braceWords) throw new LimitReached();
  const padded = ends.some((end: string): boolean => /^-?0\d/.test(end));
  const width = padded ? Math.max(...ends.map((end: string): number => end.length)) : 0;
  return Array.from({ length }, (_: unknown, index: number): Pieces => {
    const value = from + index * step;
    if (!numeric) return [String.fromCharCode(value)];
    return [value < 0 ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0")];
  });
}

/** Expands the leftmost group. */
function expandOnce(pieces: Pieces): Pieces[] | undefined {
  const open: number[][] = [];
  let outermost: { start: number; end: number; marks: number[]; range?: Pieces[] } | undefined;
  for (const [index, piece] of pieces.entries()) {
    if (piece === "{") open.push([index]);
    if (piece === ",") open.at(-1)?.push(index);
    const marks = piece === "}" ? open.pop() : undefined;
    const start = marks?.[0];
    if (!marks || start === undefined || (outermost && outermost.start < start)) continue;
    const range = index === start + 2 ? sequence(pieces[start + 1] ?? "") : undefined;
    if (range || marks.length > 1) outermost = { start, end: index, marks, range };
  }
  if (!outermost) return undefined;
  const { start, end, marks, range } = outermost;
  const choices =
    range ?? marks.map((mark: number, at: number): Pieces => pieces.slice(mark + 1, marks[at + 1] ?? end));
  if (choices.length > LIMITS.braceWords || choices.length * pieces.length > LIMITS.work) throw new LimitReached();
  return choices.map((choice: Pieces): Pieces => [...pieces.slice(0, start), ...choice, ...pieces.slice(end + 1)]);
}

/** Bash also expands some unbalanced forms, such as `{a}b,c}`. */
function isUnbalancedList(pieces: Pieces): boolean {
  const from = pieces.indexOf("{");
  let depth = 0;
  const unbalanced = pieces
    .slice(from)
    .some((piece: string): boolean => (depth += piece === "{" ? 1 : piece === "}" ? -1 : 0) < 0);
  return (
    from >= 0 &&
    unbalanced &&
    pieces.slice(from, pieces.lastIndexOf("}")).some((piece: string): boolean => piece === "," || piece.includes(".."))
  );
}

/** A range that bash expands and `SEQUENCE` leaves out, such as `{A..z}`. */
function isOddRange(piece: string): boolean {
  return /^(?:[+-]?\d+|[A-Za-z])\.\.(?:[+-]?\d+|[A-Za-z])(?:\.\.[+-]?\d+)?$/.test(piece);
}

/** The source text of each word that braces make of this one. Undefined when the shell's reading is in doubt. */
export function expandBraces(word: Word, findings: Findings): string[] | undefined {
  const pending = [word.parts?.flatMap(piecesOf) ?? cut(word.text)];
  const words: string[] = [];
  for (let pieces = pending.pop(); pieces; pieces = pending.pop()) {
    findings.spend(word.text.length);
    if (isUnbalancedList(pieces)) return undefined;
    const expanded = expandOnce(pieces);
    if (expanded) pending.push(...expanded.reverse());
    else if (pieces.some((piece: string, at: number): boolean => pieces[at - 1] === "{" && isOddRange(piece)))
      return undefined;
    else words.push(pieces.join(""));
    if (words.length + pending.length > LIMITS.braceWords) throw new LimitReached();
  }
  return words;
}
