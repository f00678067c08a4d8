import type { TestExpression, Word } from "unbash";
import { type Argument, exactText, literal } from "./argument.ts";
import { expandValue } from "./expand.ts";
import { touch } from "./paths.ts";
import { requireNumber } from "./substitute.ts";
import type { Analysis, Site, ShellState } from "./shell-state.ts";

const ASKS_ABOUT_FILE = /^-[bcdefgGhkLNOprsSuwx]$/;
const COMPARES_FILES = /^-(?:nt|ot|ef)$/;

/** Lists the files that the words of `test`, `[` or `[[` ask about. */
export function testedFiles(words: Argument[], site: Site): void {
  for (const [index, word] of words.entries()) {
    const [before = "", after = ""] = [words[index - 1]?.pattern, words[index + 1]?.pattern];
    const isFile = ASKS_ABOUT_FILE.test(before) || COMPARES_FILES.test(before) || COMPARES_FILES.test(after);
    if (isFile && word.pattern !== "]") touch(site, ["read"], word);
  }
}

/** The same for the parsed expression of `[[ ]]`, where comparing numbers is arithmetic. */
export function testExpression(node: TestExpression, state: ShellState, analysis: Analysis): void {
  const visit = (child: TestExpression): void =>
    analysis.findings.deeper((): void => testExpression(child, state, analysis));
  if (node.type === "TestLogical") return node.operands.forEach(visit);
  if (node.type === "TestNot") return visit(node.operand);
  if (node.type === "TestGroup") return visit(node.expression);
  const words = node.type === "TestUnary" ? [node.operand] : [node.left, node.right];
  for (const value of words.map((word: Word): Argument => expandValue(word, state, analysis))) {
    testedFiles([literal(node.operator), value], { analysis, cwd: state.cwd });
    if (/^-(?:eq|ne|lt|le|gt|ge)$/.test(node.operator)) requireNumber(value, analysis);
    if (node.operator === "-v" && !/^\w+$/.test(exactText(value) ?? ""))
      analysis.findings.doubt("unresolved_expansion");
  }
}
