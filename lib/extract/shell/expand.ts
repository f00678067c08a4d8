import { parse, type Word, type WordPart } from "unbash";
import { escapeGlob } from "../../core/policy/glob/glob.ts";
import { type Argument, globFromText, hasWildcard, textOf, UNKNOWN } from "./argument.ts";
import { expandBraces } from "./braces.ts";
import { substitute, substituteWithin } from "./substitute.ts";
import type { Analysis, ShellState } from "./shell-state.ts";

/** The arguments that one word is growing into. */
class Fields {
  readonly done: Argument[] = [];
  #current: Argument | undefined;

  append(value: Argument): void {
    const before = this.#current ?? { pattern: "" };
    const next = { ...before, pattern: before.unknown ? before.pattern : before.pattern + value.pattern };
    for (const mark of ["unknown", "many", "split"] as const) if (value[mark]) next[mark] = true;
    if (value.numeric && before.pattern === "" && !before.unknown) next.numeric = true;
    else if (value.pattern !== "" || value.unknown) delete next.numeric;
    if (value.unknown) next.identifier = value.identifier && !before.unknown;
    // If it is empty, what follows it opens the word.
    else if (before.pattern === "" && value.pattern !== "") delete next.identifier;
    this.#current = next;
  }

  /** Text as it was typed. A tilde is a home only when it is bare and opens the word. */
  appendTyped(value: Argument, isBare: boolean): void {
    const namesFile = value.pattern.startsWith("~") && (this.#current ? this.#current.pattern === "" : !isBare);
    this.append(namesFile ? { ...value, pattern: `./${value.pattern}` } : value);
  }

  /** `~` stands in for `$HOME` only where a path may start. */
  appendExpanded(value: Argument): void {
    const before = this.#current?.pattern ?? "";
    const misplaced =
      value.pattern.startsWith("~") && !/^(?:-\w+)?$/.test(before) && !"=@<: ".includes(before.slice(-1));
    this.append(misplaced ? UNKNOWN : value);
  }

  appendUnquoted(value: Argument): void {
    const isOneWord = value.numeric || (value.identifier && Boolean(this.#current?.pattern));
    if (value.unknown) return this.append({ ...value, many: !isOneWord });
    if (hasWildcard(value.pattern)) return this.append({ ...value, split: true, many: true });
    for (const [index, piece] of textOf(value)
      .split(/[ \t\n]+/)
      .entries()) {
      if (index > 0) this.end();
      if (piece.includes("\\") || piece.includes("(")) this.append({ ...UNKNOWN, many: true });
      else if (piece !== "")
        this.appendExpanded({ pattern: globFromText(piece), many: hasWildcard(globFromText(piece)) });
    }
  }

  end(): Argument[] {
    if (this.#current) this.done.push(this.#current);
    this.#current = undefined;
    return this.done;
  }
}

interface Expansion {
  state: ShellState;
  analysis: Analysis;
  /** An assignment's value is neither split nor globbed. */
  splits: boolean;
}

function appendPart(fields: Fields, part: WordPart, { state, analysis, splits }: Expansion): void {
  if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
    fields.append({ pattern: "" });
    for (const child of part.parts) {
      if (child.type === "Literal") fields.appendTyped(valueOf(child, state, analysis), false);
      else fields.appendExpanded(valueOf(child, state, analysis));
    }
  } else if (part.type === "Glob" && !/[$`]/.test(part.text)) {
    const pattern = splits ? (part.kind === "bracket" ? "?" : part.text) : escapeGlob(part.value);
    fields.append({ pattern, many: splits });
  } else if (part.type === "BraceExpansion" && !part.parts) {
    fields.append({ pattern: escapeGlob(part.text), unknown: part.text.includes("\\") });
  } else if (part.type === "BraceExpansion") {
    fields.append({ pattern: "{" });
    for (const child of part.parts ?? []) appendPart(fields, child, { state, analysis, splits });
    fields.append({ pattern: "}" });
  } else if (part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted") {
    fields.appendTyped(valueOf(part, state, analysis), part.text.startsWith("~"));
  } else if (splits) fields.appendUnquoted(valueOf(part, state, analysis));
  else fields.appendExpanded(valueOf(part, state, analysis));
}

function valueOf(part: WordPart, state: ShellState, analysis: Analysis): Argument {
  const value = substitute(part, state, analysis);
  analysis.findings.spend(value.pattern.length);
  return value;
}

function fieldsOf(word: Word, expansion: Expansion): Argument[] {
  const fields = new Fields();
  // `~+`, `~-` and `~1` are entries of the directory stack.
  if (/^~[-+\d]/.test(word.text)) fields.append(UNKNOWN);
  const { pos, end, text, value } = word;
  for (const part of word.parts ?? [{ type: "Literal", pos, end, text, value }]) appendPart(fields, part, expansion);
  return fields.end();
}

function reparse(text: string): Word | undefined {
  const script = parse(`: ${text}`);
  const command = script.commands[0]?.command;
  const word = command?.type === "Command" ? command.args[0] : undefined;
  return !script.errors?.length && word?.type === "Word" && word.text === text ? word : undefined;
}

function noteRespelled({ text: written }: Word, fields: Argument[], analysis: Analysis): Argument[] {
  for (const text of fields.map(textOf))
    if (text !== written && text !== written.slice(1, -1)) analysis.respelled(text);
  return fields;
}

/** The arguments that a word becomes. */
export function expandWord(word: Word, state: ShellState, analysis: Analysis): Argument[] {
  return noteRespelled(word, expandFields(word, state, analysis), analysis);
}

function expandFields(word: Word, state: ShellState, analysis: Analysis): Argument[] {
  const expansion = { state, analysis, splits: true };
  const texts = word.text.includes("{") ? expandBraces(word, analysis.findings) : [word.text];
  if (texts?.length === 1 && texts[0] === word.text) return fieldsOf(word, expansion);
  if (texts === undefined) substituteWithin(word, state, analysis);
  return (texts ?? [undefined]).flatMap((text: string | undefined): Argument[] => {
    if (text === "") return [];
    const each = text === undefined ? undefined : reparse(text);
    if (each) return fieldsOf(each, expansion);
    if (text !== undefined) substituteWithin(word, state, analysis);
    return [{ ...UNKNOWN, many: true }];
  });
}

/** The value of a word where the shell neither splits nor globs: an assignment, `[[ ]]`, `case`, a here-string. */
export function expandValue(word: Word, state: ShellState, analysis: Analysis): Argument {
  const [value = { pattern: "" }] = noteRespelled(word, fieldsOf(word, { state, analysis, splits: false }), analysis);
  return { ...value, many: undefined };
}
