import { type Argument, exactText, literal, UNKNOWN, withPattern } from "../argument.ts";
import { emptied } from "../emptying.ts";
import { printsEnvironment } from "../environment.ts";
import { type Call, has, type Programs, valuesOf } from "../program.ts";
import { code, edited, input, inputFile, unsupported, written } from "../roles.ts";
import { isPlainAwk } from "./awk-script.ts";
import { filesOfPlainSed } from "./sed-script.ts";

function sedScript(source: Argument, call: Call): void {
  const text = exactText(source);
  if (text === undefined) return call.analysis.findings.doubt("unresolved_expansion");
  const files = filesOfPlainSed(text);
  if (files === undefined) code(call);
  // sed expands no tilde.
  for (const file of files ?? []) inputFile(literal(file.replace(/^[-~]/, "./$&")), call);
}

function scriptFile(path: Argument, call: Call): void {
  inputFile(path, call);
  code(call);
}

/** Several `-e` make one script, in which a command can span two of them. */
function sedExpressions(call: Call): void {
  const parts = valuesOf(call, "-e --expression");
  const pattern = parts.map((part: Argument): string => part.pattern).join("\n");
  sedScript({ pattern, unknown: parts.some((part: Argument): boolean => part.unknown === true) }, call);
  if (call.options.has("-e") && call.options.has("--expression")) unsupported(call);
}

const DROPS_ALL = /^\s*(?:(?:1,\$|\/(?:\^|\.\\\*)\/)? ?d|s\/\^?\.\\\*\$?\/\/g?)[\s;]*$/;

function editedInPlace(path: Argument, call: Call): void {
  edited(path, call);
  const scripts = has(call, "-e --expression") ? valuesOf(call, "-e --expression") : call.operands.slice(0, 1);
  const neverPrints = has(call, "-n --quiet --silent") && !scripts.some(({ pattern }) => /p/i.test(pattern));
  if (neverPrints || scripts.some(({ pattern }: Argument): boolean => DROPS_ALL.test(pattern))) emptied(path, call);
  for (const suffix of valuesOf(call, "-i --in-place")) {
    if (suffix.unknown || /[*/]/.test(suffix.pattern)) unsupported(call);
    else written(withPattern(path, path.pattern + suffix.pattern), call);
  }
}

/** BSD's `-i ''` is GNU's `-i`. GNU would take it for an empty script, which with `-n` empties the files. */
function withoutEmptySuffix(words: Argument[]): Argument[] {
  const quiet = words.some(({ pattern }: Argument): boolean => /^(?:-\w*n|--(?:quiet|silent))/.test(pattern));
  return words.flatMap((word: Argument, index: number): Argument[] => {
    const isSuffix = exactText(word) === "" && words[index - 1]?.pattern === "-i";
    return isSuffix ? (quiet ? [UNKNOWN] : []) : [word];
  });
}

function awkScript(source: Argument, call: Call): void {
  const text = exactText(source);
  if (text === undefined) call.analysis.findings.doubt("unresolved_expansion");
  else if (!isPlainAwk(text)) code(call);
  if (/ENVIRON(?!\["\w+"\])/.test(source.pattern)) printsEnvironment(call.analysis);
}

function awkOperand(operand: Argument, call: Call): void {
  if (operand.pattern.startsWith("/inet")) code(call);
  else if (!/^[A-Za-z_]\w*=/.test(operand.pattern)) input(operand, call);
}

/** Filters with a language of their own, which are certain while the script only prints. */
export const SCRIPTED: Programs = {
  "sed gsed": {
    flags: "-E -n -r -s -u -z --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --sandbox",
    texts: "-e --expression",
    values: { "-f --file": scriptFile },
    attached: "-i --in-place",
    prepare: withoutEmptySuffix,
    first: [sedScript],
    rest: input,
    when: {
      "-e --expression": { first: [], then: sedExpressions },
      "-f --file": { first: [] },
      "-i --in-place": { rest: editedInPlace },
    },
  },
  "awk gawk mawk nawk": {
    texts: "-F -v --field-separator --assign",
    values: { "-f --file": scriptFile },
    stopsAtOperand: true,
    first: [awkScript],
    rest: awkOperand,
    when: { "-f --file": { first: [] } },
  },
};
