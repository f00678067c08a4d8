// GitHub's command needs the user's credentials, so it cannot run confined and is read in full.
import { type Argument, exactText, spellings, type Stream, withPattern } from "../argument.ts";
import { filtersEnvironment, printsEnvironment } from "../environment.ts";
import { applyProgram, newCall, parseArguments } from "../options.ts";
import { lastSegment } from "../paths.ts";
import { byName, type Call, has, type Program, type Programs, valuesOf } from "../program.ts";
import { host, inputFile, outputFile, outputTree, text, unsupported } from "../roles.ts";
import { addGuardedPrefixes, addRun, doubtHiddenCommands, plainWords } from "../run-entry.ts";
import type { Site } from "../shell-state.ts";
import { apiWrites, commentCommand } from "./gh-api.ts";
import { GH_OPTIONS } from "./gh-options.ts";
import { wholeTree } from "./git-paths.ts";
import { tool } from "./project-tools.ts";

const HERE: Argument = { pattern: "." };

/** A host other than GitHub's own is listed, whether a URL names it or `HOST/OWNER/REPO`. */
function otherHost(address: Argument, call: Call): void {
  if (
    !/^(?:https:\/\/|git@)?(?:api\.|www\.)?github\.com(?:[/:]|$)/.test(
      address.unknown ? `${address.pattern}?` : address.pattern,
    )
  )
    host(withPattern(address, address.pattern.replace(/^(git@[^/:]+):/, "$1/")), call);
}

function reference(word: Argument, call: Call): void {
  if (/^(?:\w+:\/\/|git@)/.test(word.pattern)) otherHost(word, call);
}

function repository(word: Argument, call: Call): void {
  if (word.unknown || word.pattern.split("/").length > 2 || word.pattern.includes(":")) otherHost(word, call);
}

function filter(source: Argument, call: Call): void {
  if (source.unknown) call.analysis.findings.doubt("unresolved_expansion");
  if (filtersEnvironment(source)) printsEnvironment(call.analysis);
}

function upload(path: Argument, call: Call): void {
  inputFile(path, call);
  if (path.pattern !== "-" || !call.stdin || !("text" in call.stdin)) call.analysis.sends("gh", "files");
}

/** `-F name=@file` */
function field(word: Argument, call: Call): void {
  const [lead] = /^[^=]*=@/.exec(word.pattern) ?? [];
  if (lead !== undefined) upload(withPattern(word, word.pattern.slice(lead.length)), call);
  else if (word.unknown && /^[^=]*=?$/.test(word.pattern)) call.analysis.findings.doubt("unresolved_expansion");
}

/** `file#label` */
function asset(word: Argument, call: Call): void {
  upload(withPattern(word, word.pattern.replace(/(?<=.)#.*/s, "")), call);
}

function printsIdentifier(call: Call): Stream | undefined {
  const filters = valuesOf(call, "-q --jq").map(exactText);
  const isIdentifier =
    filters.length === 1 &&
    /^(?:\.\[0?\])?\.(?:number|databaseId|headRefOid|headSha|nameWithOwner)$/.test(filters[0] ?? "");
  return isIdentifier && !has(call, "--help") ? { isIdentifier } : undefined;
}

function clone(call: Call): void {
  const [source, directory] = call.operands.slice(0, call.dashesAt);
  // What follows `--` are options for git.
  if (call.operands.slice(call.dashesAt ?? Infinity).some((word) => !/^(?:--depth(?:=\d+)?|\d+)$/.test(word.pattern)))
    unsupported(call);
  if (source) outputTree(directory ?? withPattern(source, `./${lastSegment(source).replace(/\.git$/, "")}`), call);
}

function download(call: Call): void {
  if (has(call, "-O --output")) return;
  for (const folder of has(call, "-D --dir") ? valuesOf(call, "-D --dir") : [HERE]) outputTree(folder, call);
}

function runsGit({ analysis, cwd }: Call): void {
  if (cwd !== undefined) analysis.runsGitIn(cwd);
}

function switches(call: Call): void {
  runsGit(call);
  if (!has(call, "--worktree")) wholeTree("write")(call);
  // The checked-out branch says which hosts those are on.
  if (has(call, "--recurse-submodules")) unsupported(call);
}

const BODY = { "-F --body-file --recover": upload, "--attach": asset };
const DELETES_BRANCH = { "-d --delete-branch": { then: switches } };

/** What the commands do beyond talking to GitHub. */
const USES = byName<Program>({
  "pr/view pr/list pr/status issue/view issue/list issue/status run/view run/list": { then: printsIdentifier },
  "repo/view": { rest: repository, then: printsIdentifier },
  "repo/edit repo/archive repo/delete": { rest: repository },
  "pr/create": { values: { ...BODY, "-T --template": upload }, then: runsGit },
  "pr/edit pr/comment pr/review issue/create issue/edit issue/comment": { values: BODY },
  "pr/merge": { values: BODY, when: DELETES_BRANCH },
  "pr/close": { when: DELETES_BRANCH },
  "pr/checkout": {
    values: { "--worktree": outputTree },
    then: switches,
    forms: { "git checkout --force": (call: Call): boolean => has(call, "-f --force") },
  },
  "repo/clone": { first: [repository], rest: text, then: clone },
  "run/download": { then: download },
  "release/download": { values: { "-O --output": outputFile }, then: download },
  "release/create release/upload release/edit": { values: { "-F --notes-file": upload }, first: [text], rest: asset },
  "gist/create": { rest: upload, otherwise: "-" },
  "workflow/run": { values: { "-F --field": field } },
  "auth/status": { forms: { "gh auth token": (call: Call): boolean => has(call, "-t --show-token") } },
  api: {
    values: { "-F --field": field, "--input": upload, "--hostname": otherHost },
    rest: (endpoint: Argument, call: Call): void => {
      // What is not known of it could still make it a URL.
      if (endpoint.pattern.includes("://") || (endpoint.unknown && !/^\/?\w+\//.test(endpoint.pattern)))
        otherHost(endpoint, call);
    },
    forms: { "gh api --write": apiWrites },
  },
});

function commandAt(path: string): Program {
  const options = spellings(GH_OPTIONS[path]);
  const use = USES.get(path);
  return {
    unabbreviated: true,
    flags: options.filter((option) => !option.endsWith("=")).join(" "),
    texts: options.flatMap((option) => (option.endsWith("=") ? option.slice(0, -1) : [])).join(" "),
    rest: reference,
    ...use,
    values: { "-R --repo": repository, "-q --jq": filter, ...use?.values },
  };
}

const COMMANDS = new Map(Object.keys(GH_OPTIONS).map((path): [string, Program] => [path, commandAt(path)]));
/** gh's own other names for subcommands. */
const ALIASES = new Map(Object.entries({ ls: "list", new: "create", co: "checkout" }));

/** Any other command may be an alias or an extension. */
const OTHER = tool({
  depth: 1,
  deeper: "pr issue repo run release workflow gist auth secret label search",
  texts: "-R --repo",
});

/** `-R OWNER/REPO` may stand before a subcommand. */
function repositoryLast(words: Argument[]): Argument[] {
  const at = words.slice(0, 2).findIndex((word: Argument): boolean => /^(?:-R|--repo(?:=|$))/.test(word.pattern));
  const length = /^(?:-R|--repo)$/.test(exactText(words[at]) ?? "") ? 2 : 1;
  if (at < 0 || words[at + length - 1]?.many) return words;
  return words.toSpliced(at, length).toSpliced(2, 0, ...words.slice(at, at + length));
}

function withoutAlias(words: Argument[]): Argument[] {
  const [group, name = ""] = plainWords(words);
  const usual = ALIASES.get(name);
  return usual && COMMANDS.has(`${group}/${usual}`) ? words.with(1, { pattern: usual }) : words;
}

/** The command that a call of `gh api` amounts to, if any. */
function equivalent(command: Program, words: Argument[], site: Site): string[] | undefined {
  const call = newCall("gh api", words, site);
  parseArguments(command, call);
  return commentCommand(call);
}

function gh(name: string, typed: Argument[], site: Site): Stream | undefined | void {
  const { analysis } = site;
  const words = withoutAlias(repositoryLast(typed));
  const plain = plainWords(words);
  const path = [plain.slice(0, 2), plain.slice(0, 1)].find((some: string[]): boolean => COMMANDS.has(some.join("/")));
  if (path === undefined) return OTHER.analyse?.(name, typed, site);
  const [command, shown, rest] = [COMMANDS.get(path.join("/"))!, [name, ...path], words.slice(path.length)];
  const same = path[0] === "api" ? equivalent(command, rest, site) : undefined;
  analysis.findings.rename(same ?? shown);
  analysis.sends(name, "arguments");
  // A value that is not known may be what another part of the command has read.
  if (rest.some((word: Argument): boolean => word.unknown === true && !word.numeric && !word.identifier))
    analysis.sends(name, "files");
  addRun(same ?? [name, ...plain], (same ?? shown).length, analysis, "named_remote");
  if (same) addGuardedPrefixes([name, ...plain], analysis);
  doubtHiddenCommands(shown, rest, analysis, Object.keys(command.forms ?? {}));
  return applyProgram(command, shown.join(" "), rest, site);
}

export const GH: Programs = { gh: { analyse: gh } };
