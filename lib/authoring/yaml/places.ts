import { isMap, isScalar, isSeq, LineCounter, parseDocument, type ParsedNode, type YAMLError } from "yaml";
import { describeProblem, type Path, type Problem } from "../../core/policy/validate/problem.ts";
import { ValueReader, type OffsetProblem } from "./values.ts";

/** Both count from 1. */
export interface Place {
  line: number;
  column: number;
}

export type PlacedProblem = Problem & Place;

export interface PlacedYaml {
  /** `null` for an empty file, and `undefined` where there are problems. */
  value: unknown;
  /** Faults of the YAML itself. */
  problems: PlacedProblem[];
  /** Where a path's key or list item stands; failing that, the nearest thing that holds it. */
  placeOf: (path: Readonly<Path>) => Place;
}

const LONGEST_TEXT = 8 * 1024 * 1024;
const PARSING = {
  schema: "core",
  stringKeys: true,
  uniqueKeys: false,
  prettyErrors: false,
  logLevel: "error",
} as const;

function syntaxProblem({ code, message, pos }: YAMLError): OffsetProblem {
  const known: Partial<Record<typeof code, string>> = {
    MULTIPLE_DOCS: "the file holds more than one YAML document",
    RESOURCE_EXHAUSTION: "the file is nested too deeply",
    NON_STRING_KEY: "a key must be text",
  };
  // What follows a colon is the library quoting the file.
  return {
    path: [],
    offset: pos[0],
    message: known[code] ?? `not valid YAML (${message.split(/: |\n/, 1)[0]?.slice(0, 120)})`,
  };
}

/** One a line: the errors after a line's first only follow from it. */
function syntaxProblems({ errors }: { errors: YAMLError[] }, source: string, lines: LineCounter): OffsetProblem[] {
  const byLine = new Map<number, OffsetProblem>();
  for (const error of errors) {
    const { line } = lines.linePos(error.pos[0]);
    if (byLine.has(line)) continue;
    const problem = syntaxProblem(error);
    const isNegation = /: +!/.test(source.slice(lines.lineStarts[line - 1], error.pos[0] + 1));
    if (isNegation) problem.message = "a value that starts with ! is read as a YAML tag; put it in quotes";
    byLine.set(line, problem);
  }
  return [...byLine.values()];
}

type Step = { at: ParsedNode; node: ParsedNode | null };

function stepsFrom(node: ParsedNode | null): Map<string, Step> {
  const steps = new Map<string, Step>();
  if (isSeq(node)) for (const [at, item] of node.items.entries()) steps.set(String(at), { at: item, node: item });
  if (isMap(node)) {
    for (const { key, value } of node.items) if (isScalar(key)) steps.set(String(key.value), { at: key, node: value });
  }
  return steps;
}

/** Reads YAML or JSON, and remembers where everything stood. It never throws. */
export function parseYamlWithPlaces(text: string): PlacedYaml {
  if (text.length > LONGEST_TEXT) {
    const start = { line: 1, column: 1 };
    const problem = { ...start, path: [], message: "the file is larger than 8 MiB" };
    return { value: undefined, problems: [problem], placeOf: (): Place => start };
  }
  const lineCounter = new LineCounter();
  const source = text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
  const document = parseDocument(source, { ...PARSING, lineCounter });
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const reader = new ValueReader();
  const value = document.errors.length === 0 ? reader.read(document.contents, []) : undefined;
  const problems = [...syntaxProblems(document, source, lineCounter), ...reader.problems].map(
    ({ offset, ...problem }: OffsetProblem): PlacedProblem => ({ ...problem, ...placeAt(offset) }),
  );
  const known = new Map<ParsedNode | null, Map<string, Step>>();
  const placeOf = (path: Readonly<Path>): Place => {
    let node = document.contents;
    let offset = node?.range[0] ?? 0;
    for (const key of path) {
      if (!known.has(node)) known.set(node, stepsFrom((node && reader.targets.get(node)) ?? node));
      const step = known.get(node)?.get(String(key));
      if (step === undefined) break;
      [node, offset] = [step.node, step.at.range[0]];
    }
    return placeAt(offset);
  };
  return { value: problems.length === 0 ? value : undefined, problems, placeOf };
}

/** Gives problems their places, in the file's order. `under` leads to the part that their paths start from. */
export function placeProblems(yaml: PlacedYaml, problems: readonly Problem[], under: Path = []): PlacedProblem[] {
  return problems
    .map((problem: Problem): PlacedProblem => ({ ...problem, ...yaml.placeOf([...under, ...problem.path]) }))
    .sort((a: Place, b: Place): number => a.line - b.line || a.column - b.column);
}

/** As in `policy.yaml:12:7: agents.bot.role: there is no role named dev`. */
export function describePlaced(file: string, problem: PlacedProblem): string {
  return `${file}:${problem.line}:${problem.column}: ${describeProblem(problem)}`;
}
