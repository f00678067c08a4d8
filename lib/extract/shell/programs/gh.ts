// GitHub's command needs the user's credentials, so it cannot run confined and is read in full.
import { type Argument, exactText, type Stream, withPattern } from "../argument.ts";
import { filtersEnvironment, printsEnvironment } from "../environment.ts";
import { applyProgram, newCall, parseArguments } from "../options.ts";
import { lastSegment } from "../paths.ts";
import { byName, type Call, has, type Program, type Programs, valuesOf } from "../program.ts";
import { host, inputFile, outputFile, outputTree, text, unsupported } from "../roles.ts";
import { addGuardedPrefixes, addRun, doubtHiddenCommands, plainWords } from "../run-entry.ts";
import type { Site } from "../shell-state.ts";
import { apiWrites, commentCommand } from "./gh-api.ts";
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

function printsNumber(call: Call): Stream | undefined {
  const filters = valuesOf(call, "-q --jq").map(exactText);
  const isIdentifier = filters.length === 1 && /^(?:\.\[0?\])?\.(?:number|databaseId)$/.test(filters[0] ?? "");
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

/** A command none of whose other options reads or writes a file. A short option is listed only where it has a value. */
function remoteOnly({ texts = "", values = {}, ...others }: Program = {}): Program {
  return {
    lenient: true,
    unabbreviated: true,
    texts: `--json --search --label --state --limit --title --body --base --head --author --assignee ${texts}`,
    values: { "-R --repo": repository, "-q --jq": filter, "--hostname": otherHost, ...values },
    rest: reference,
    ...others,
  };
}

const BODY = { texts: "-b -t", values: { "-F --body-file --recover": upload } };
const NOTES = { texts: "-n -t --notes", values: { "-F --notes-file": upload } };
const SWITCHES = { "-d --delete-branch": { then: wholeTree("write") } };

const COMMANDS = byName<Program>({
  [`pr/view pr/list pr/status issue/view issue/list issue/status run/view run/list`]: remoteOnly({
    texts: "--template --branch --commit --job",
    then: printsNumber,
  }),
  [`status search/code search/commits search/issues search/prs search/repos pr/diff pr/checks pr/ready pr/reopen pr/lock pr/unlock pr/update-branch issue/close issue/reopen
    issue/delete issue/lock issue/unlock issue/pin issue/unpin run/watch run/rerun run/cancel run/delete workflow/list
    workflow/view workflow/enable workflow/disable release/list release/view release/delete label/list label/create
    label/edit label/delete repo/list gist/list gist/view secret/list variable/list cache/list cache/delete`]:
    remoteOnly(),
  "repo/view repo/edit repo/archive repo/delete": remoteOnly({ rest: repository }),
  "pr/create issue/create": remoteOnly({
    texts: `${BODY.texts} -B -H -l`,
    values: { ...BODY.values, "-T --template": upload },
  }),
  "pr/edit pr/comment pr/review issue/edit issue/comment": remoteOnly(BODY),
  "pr/merge": remoteOnly({ ...BODY, when: SWITCHES }),
  "pr/close": remoteOnly({ texts: "-c --comment", when: SWITCHES }),
  "pr/checkout": remoteOnly({
    flags: "-f --force",
    texts: "-b --branch",
    then: wholeTree("write"),
    forms: { "git checkout --force": (call: Call): boolean => has(call, "-f --force") },
  }),
  "repo/clone": { texts: "-u --upstream-remote-name", first: [repository], then: clone },
  "run/download": remoteOnly({ texts: "-D -n -p --dir --name --pattern", then: download }),
  "release/download": remoteOnly({
    texts: "-A -D -p --archive --dir --pattern",
    values: { "-O --output": outputFile },
    then: download,
  }),
  "release/create release/upload release/edit": remoteOnly({ ...NOTES, first: [text], rest: asset }),
  "gist/create": { flags: "-p --public", texts: "-d -f --desc --filename", rest: upload, otherwise: "-" },
  "workflow/run": {
    flags: "--json",
    texts: "-f -r --raw-field --ref",
    values: { "-F --field": field, "-R --repo": repository },
  },
  "auth/token": { texts: "-h -u --hostname --user" },
  "auth/status": {
    flags: "-a -t --active --show-token",
    texts: "-h --hostname",
    forms: { "gh auth token": (call: Call): boolean => has(call, "-t --show-token") },
  },
  api: {
    flags: "-i --include --paginate --silent --slurp --verbose",
    texts: "-f -H -p -t -X --cache --header --method --preview --raw-field --template",
    values: { "-F --field": field, "--input": upload, "-q --jq": filter, "--hostname": otherHost },
    rest: (endpoint: Argument, call: Call): void => {
      // What is not known of it could still make it a URL.
      if (endpoint.pattern.includes("://") || (endpoint.unknown && !/^\/?\w+\//.test(endpoint.pattern)))
        otherHost(endpoint, call);
    },
    forms: { "gh api --write": apiWrites },
  },
});

/** Any other command may be an alias or an extension. */
const OTHER = tool({
  depth: 1,
  deeper: "pr issue repo run release workflow gist auth secret label search",
  texts: "-R --repo",
});

/** `-R OWNER/REPO` may stand before a subcommand. */
function repositoryLast(words: Argument[]): Argument[] {
  const at = words.slice(0, 2).findIndex((word: Argument): boolean => /^(?:-R|--repo)$/.test(exactText(word) ?? ""));
  if (at < 0 || words[at + 1]?.many) return words;
  return words.toSpliced(at, 2).toSpliced(2, 0, ...words.slice(at, at + 2));
}

/** The command that a call of `gh api` amounts to, if any. */
function equivalent(command: Program, words: Argument[], site: Site): string[] | undefined {
  const call = newCall("gh api", words, site);
  parseArguments(command, call);
  return commentCommand(call);
}

function gh(name: string, typed: Argument[], site: Site): Stream | undefined | void {
  const { analysis } = site;
  const words = repositoryLast(typed);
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
