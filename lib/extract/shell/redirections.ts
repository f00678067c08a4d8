import type { HereDoc, Redirect, Redirection, WordPart } from "unbash";
import { type Argument, exactText, SOME_NUMBER, type Stream } from "./argument.ts";
import { emptied, isNullDevice, NOTHING } from "./emptying.ts";
import { checkVariable } from "./environment.ts";
import { expandValue, expandWord } from "./expand.ts";
import { reachHost } from "./hosts.ts";
import { type Access, touch } from "./paths.ts";
import { substitute } from "./substitute.ts";
import type { Analysis, Site, ShellState } from "./shell-state.ts";

function hereDocument(
  { body, operator, delimiter }: HereDoc,
  state: ShellState,
  analysis: Analysis,
): Stream | undefined {
  const texts = body.parts?.map((part: WordPart): string | undefined => exactText(substitute(part, state, analysis)));
  const text = texts?.join("") ?? body.text;
  analysis.findings.spend(text.length / 8);
  if (texts) analysis.respelled(text);
  return texts?.includes(undefined) || operator === "<<-" || (!texts && text.includes("\\") && !delimiter?.quoted)
    ? undefined
    : { text };
}

function isDescriptor({ operator }: Redirect, target: Argument): boolean {
  return operator.endsWith("&") && /^(?:\d+-?|-)$/.test(exactText(target) ?? "");
}

function openFile({ operator }: Redirect, target: Argument, site: Site): void {
  const socket = /^\/dev\/(?:tcp|udp)\/([^/]*)\//.exec(target.pattern);
  if (socket) return reachHost({ ...target, pattern: socket[1] ?? "" }, site);
  const accesses: Access[] =
    operator === "<>" ? ["contents", "write"] : operator.startsWith("<") ? ["contents"] : ["write"];
  touch(site, accesses, target);
}

interface Redirected {
  stdin?: Stream;
  /** Whether the command's output still goes where it did. */
  keepsOutput: boolean;
  /** The files that are cut to nothing before the command starts. */
  truncated: Argument[];
}

/** Lists what redirections open. */
export function redirect(redirections: readonly Redirection[], state: ShellState, site: Site): Redirected {
  const { analysis } = site;
  let { stdin } = site;
  let keepsOutput = true;
  const truncated: Argument[] = [];
  /** The files that output goes to so far. */
  let outputs: Argument[] = [];
  const sharesOutput = redirections.some(({ operator }: Redirection): boolean => operator === ">&");
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    let input: Stream | undefined;
    let files: Argument[] = [];
    if (descriptor?.type === "FileDescriptorVariable") {
      checkVariable(descriptor.name, SOME_NUMBER, analysis);
      analysis.counters.add(descriptor.name);
    }
    if (redirection.type === "HereDoc") input = hereDocument(redirection, state, analysis);
    else if (!redirection.target) analysis.findings.doubt("parse_error");
    else if (redirection.type === "HereString") {
      const text = exactText(expandValue(redirection.target, state, analysis));
      input = text === undefined ? undefined : { text: `${text}\n` };
    } else {
      files = expandWord(redirection.target, state, analysis).filter((one) => !isDescriptor(redirection, one));
      for (const file of files) openFile(redirection, file, site);
      if (operator === "<" && files.some(isNullDevice)) input = NOTHING;
    }

    const number = descriptor
      ? descriptor.type === "FileDescriptor"
        ? descriptor.value
        : -1
      : operator.startsWith("<")
        ? 0
        : 1;
    const cut = /^(?:&?>|>[|&])$/.test(operator) ? files : [];
    truncated.push(...cut);
    // In `a > b > c`, nothing ever reaches b.
    if (number === 1 && files.length > 0 && !sharesOutput) for (const file of outputs) emptied(file, site);
    if (number === 1) outputs = cut;
    if (number === 0) stdin = input;
    else keepsOutput &&= number === 2 && redirection.type === "Redirect" && redirection.target?.text === "/dev/null";
  }
  return { stdin, keepsOutput, truncated };
}
