import type { HereDoc, Redirect, Redirection, WordPart } from "unbash";
import { type Argument, exactText, SOME_NUMBER, type Stream } from "./argument.ts";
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

function openFile({ operator }: Redirect, target: Argument, site: Site): void {
  if (operator.endsWith("&") && /^(?:\d+-?|-)$/.test(exactText(target) ?? "")) return;
  const socket = /^\/dev\/(?:tcp|udp)\/([^/]*)\//.exec(target.pattern);
  if (socket) return reachHost({ ...target, pattern: socket[1] ?? "" }, site);
  const accesses: Access[] =
    operator === "<>" ? ["contents", "write"] : operator.startsWith("<") ? ["contents"] : ["write"];
  touch(site, accesses, target);
}

/** Lists what redirections open. Gives the command's input, and whether its output still goes where it did. */
export function redirect(
  redirections: readonly Redirection[],
  state: ShellState,
  site: Site,
): { stdin?: Stream; keepsOutput: boolean } {
  const { analysis } = site;
  let { stdin } = site;
  let keepsOutput = true;
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    let input: Stream | undefined;
    if (descriptor?.type === "FileDescriptorVariable") {
      checkVariable(descriptor.name, SOME_NUMBER, analysis);
      analysis.counters.add(descriptor.name);
    }
    if (redirection.type === "HereDoc") input = hereDocument(redirection, state, analysis);
    else if (!redirection.target) analysis.findings.doubt("parse_error");
    else if (redirection.type === "HereString") {
      const text = exactText(expandValue(redirection.target, state, analysis));
      input = text === undefined ? undefined : { text: `${text}\n` };
    } else for (const target of expandWord(redirection.target, state, analysis)) openFile(redirection, target, site);

    const number = descriptor
      ? descriptor.type === "FileDescriptor"
        ? descriptor.value
        : -1
      : operator.startsWith("<")
        ? 0
        : 1;
    if (number === 0) stdin = input;
    else keepsOutput &&= number === 2 && redirection.type === "Redirect" && redirection.target?.text === "/dev/null";
  }
  return { stdin, keepsOutput };
}
