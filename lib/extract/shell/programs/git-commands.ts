import type { Argument, Stream } from "../argument.ts";
import { byName, type Call, has, type Program } from "../program.ts";
import {
  code,
  deleted,
  inputFile,
  inputTree,
  moved,
  outputFile,
  outputTree,
  pathList,
  text,
  unsupported,
} from "../roles.ts";
import { namedLength } from "../run-entry.ts";
import { writeDestination } from "./destinations.ts";
import {
  afterFirst,
  checkedOut,
  checkout,
  checkSetting,
  clone,
  paths,
  pathsOrTree,
  printsRevision,
  remote,
  repositoryTop,
  shownObjects,
  spanTree,
  tracedLines,
  wholeTree,
} from "./git-paths.ts";
import { PUSH_FORMS } from "./git-push.ts";

const writesTree = wholeTree("write");
const SUMMARIES = "--stat --numstat --shortstat --name-only --name-status --summary --quiet -s --no-patch";
const PATCHES =
  "-p -u -U -W -c -L --patch --unified --patch-with-stat --patch-with-raw --cc --word-diff --color-words --binary --function-context --diff-merges --remerge-diff --dd";
const SEQUENCER = "--abort --continue --skip --quit --no-edit -q --quiet";
const SWITCHING = "-d -f -m -q -t --force --quiet --merge --track --no-track --detach";
const TRANSFER =
  "-q -v -f -t -p --quiet --verbose --force --tags --no-tags --prune --all --progress --no-progress --dry-run --porcelain --set-upstream --no-recurse-submodules -4 -6";

/** The options that `log`, `show` and `diff` share are hundreds, and only these few do more than print. */
const HISTORY: Program = {
  lenient: true,
  flags: "--color --no-ext-diff --text --exit-code",
  texts: "-n -S -G -L --grep --author --since --until",
  attached: "-U",
  values: { "--output": outputFile, "-O": inputFile },
};

const MERGING: Program = {
  flags: `${SEQUENCER} -n --ff --no-ff --ff-only --squash --no-commit --autostash --autosquash --no-verify --stat --no-stat
    --signoff --gpg-sign --no-gpg-sign`,
  attached: "-S",
  texts: "-m -X --message --mainline --strategy-option",
  then: writesTree,
};

function given(options: string): (call: Call) => boolean {
  return (call: Call): boolean => has(call, options);
}

function grep(call: Call): void {
  pathsOrTree("contents")(has(call, "-e -f") ? call : afterFirst(call));
}

function catFile(call: Call): void {
  shownObjects(call.options.size === 0 ? afterFirst(call) : call);
}

function restoresAll(call: Call): boolean {
  return (!has(call, "-S --staged") || has(call, "-W --worktree")) && spanTree(call.operands, call);
}

function stash(call: Call): void {
  const touched = has(call, "-u -a --include-untracked --all") ? (["write", "delete"] as const) : (["write"] as const);
  if (call.name === "git stash save" || call.operands.length === 0) wholeTree(...touched)(call);
  else for (const operand of call.operands) paths(...touched)(operand, call);
  // Any other first operand is a subcommand that is not listed here.
  if (call.name === "git stash" && call.operands.length > 0 && call.dashesAt !== 0) unsupported(call);
}

function config(call: Call): void {
  const [key, value] = call.operands;
  if (key && value) checkSetting(key, value, call);
  else if (key && !key.pattern.includes(".") && key.pattern !== "list") unsupported(call);
  if (value && has(call, "--global")) outputFile({ pattern: "~/.gitconfig" }, call);
}

function pull(call: Call): void {
  remote("from")(call);
  writesTree(call);
}

/**
 * Nothing is sent yet, but a later `git push NAME` goes there, and would be vouched for by a pattern that meant another
 * host. So a person is asked. Where a pattern has them not asked, it counts as that push.
 */
function newRemote(address: Argument, call: Call): void {
  const asks = namedLength(call.name.split(" "), call.analysis) === 0;
  if (asks) call.analysis.findings.doubt("named_remote");
  remote(asks ? "from" : "to")({ ...call, operands: [address] });
}

export const GIT_COMMANDS = byName<Program>({
  status: { lenient: true, when: { "-v --verbose": { then: wholeTree("contents") } } },
  "rev-list describe name-rev show-ref for-each-ref count-objects check-ignore check-attr check-ref-format verify-pack show-branch version shortlog cherry worktree/list remote/get-url":
    {
      lenient: true,
      values: { "--output": outputFile },
    },
  "rev-parse": {
    lenient: true,
    then: (call: Call): Stream | undefined =>
      repositoryTop(call) ?? printsRevision(/^(?:--(?:abbrev-ref|short) )?HEAD$/)(call),
  },
  "symbolic-ref": { lenient: true, then: printsRevision(/^--short HEAD$/) },
  "merge-base": { lenient: true, then: printsRevision(/^\w[\w./~^-]* \w[\w./~^-]*$/) },
  fsck: {
    flags: "--full --strict --unreachable --dangling --no-dangling --no-reflogs --connectivity-only --no-progress",
  },
  "worktree/prune": { flags: "-n -v --dry-run --verbose" },
  "ls-files ls-tree": { lenient: true, values: { "-X --exclude-from": inputFile }, then: pathsOrTree("read") },
  "log reflog whatchanged stash/list": {
    ...HISTORY,
    when: {
      [PATCHES]: { then: pathsOrTree("contents") },
      "-L --full-diff": { then: tracedLines },
      "--ext-diff": { then: code },
    },
  },
  // The stash is a reflog.
  "reflog/delete reflog/expire reflog/drop": {
    flags: "-n --all --dry-run --rewrite --updateref --verbose",
    texts: "--expire --expire-unreachable",
    forms: {
      "git stash drop": (call: Call): boolean =>
        !has(call, "-n --dry-run") &&
        (has(call, "--all") || call.operands.some(({ pattern }: Argument): boolean => pattern.includes("stash"))),
    },
  },
  "diff diff-tree diff-index diff-files stash/show": {
    ...HISTORY,
    then: pathsOrTree("contents"),
    when: {
      [SUMMARIES]: { then: pathsOrTree("read") },
      [`${PATCHES} --check`]: { then: pathsOrTree("contents") },
      "--no-index": { rest: inputTree, then: undefined },
      "--ext-diff": { then: code },
    },
  },
  show: { ...HISTORY, then: shownObjects, when: { "--ext-diff": { then: code } } },
  "cat-file": { flags: "-e -p -s -t --batch --batch-check --batch-all-objects", then: catFile },
  blame: {
    flags: "-b -C -e -l -M -p -s -t -w --porcelain --line-porcelain --date",
    texts: "-L",
    last: inputFile,
    rest: inputFile,
  },
  grep: {
    flags:
      "-c -E -F -h -H -i -I -l -L -n -o -P -q -v -w --cached --untracked --line-number --ignore-case --name-only --count --color --files-with-matches --files-without-match --extended-regexp --fixed-strings --perl-regexp --word-regexp --invert-match --only-matching --quiet --heading --break --full-name --no-color",
    texts: "-A -B -C -e -m --context --max-count",
    values: { "-f": inputFile },
    then: grep,
  },
  "add stage": {
    flags: "-A -f -n -N -u -v --all --force --update --dry-run --verbose --intent-to-add --renormalize --ignore-errors",
    rest: paths("unshown"),
    when: { "-p --patch": { rest: paths("contents"), otherwise: "." } },
  },
  commit: {
    flags: `-a -i -n -o -q -s -v --all --amend --no-edit --no-verify --quiet --signoff --no-signoff --allow-empty
      --allow-empty-message --gpg-sign --no-gpg-sign --reset-author --dry-run --include --only`,
    attached: "-S",
    texts: "-m -C --cleanup --message --author --date --fixup --squash --trailer --reuse-message",
    values: { "-F --file": inputFile, "--pathspec-from-file": pathList },
    rest: paths("unshown"),
  },
  branch: {
    flags: `-a -c -d -D -f -l -m -M -q -r -t -v --all --list --remotes --verbose --delete --force --move --show-current --merged
      --no-merged --contains --track --no-track --unset-upstream --color --no-color`,
    texts: "-u --set-upstream-to --sort --format --points-at",
    then: printsRevision(/^--show-current$/),
  },
  tag: {
    flags: "-NUMBER -a -d -f -l -n -s --sign --no-sign --annotate --delete --force --list --contains --merged",
    texts: "-m --message --sort --format --points-at",
    values: { "-F --file": inputFile },
  },
  remote: { flags: "-v --verbose", rest: unsupported },
  "remote/show remote/prune remote/update": { flags: "-n -p --dry-run --prune", rest: text, then: remote("from") },
  "remote/add remote/set-url": { flags: "-f --fetch --no-tags --push", first: [text, newRemote] },
  "remote/remove remote/rm remote/rename stash/drop stash/clear": { flags: "-q --quiet" },
  config: {
    flags: "-l --list --local --global --show-origin",
    then: config,
    when: { "--get --get-all --get-regexp": { then: undefined } },
  },
  init: { flags: "-q --quiet --bare", texts: "-b --initial-branch", rest: outputTree },
  rm: {
    flags: "-f -q -r --force --quiet --ignore-unmatch",
    rest: (spec: Argument, call: Call): void =>
      (has(call, "-r") || /^:|[*?[]/.test(spec.pattern) ? paths("delete") : deleted)(spec, call),
    when: { "--cached -n --dry-run": { rest: paths("read") } },
  },
  mv: { flags: "-f -k -v --force --verbose", last: text, rest: moved, recursive: true, then: writeDestination },
  clean: {
    flags: "-d -f -i -q -x -X --force --quiet",
    texts: "-e --exclude",
    rest: paths("delete"),
    otherwise: ".",
    when: { "-n --dry-run": { rest: paths("read") } },
  },
  checkout: {
    flags: `${SWITCHING} --ours --theirs`,
    texts: "-b -B",
    then: checkout,
    forms: {
      "git checkout --force": given("-f --force"),
      "git checkout -f": given("-f --force"),
      "git restore --all": (call: Call): boolean => spanTree(checkedOut(call), call),
    },
  },
  switch: {
    flags: `${SWITCHING} --discard-changes`,
    texts: "-c -C --create --force-create",
    then: checkout,
    forms: { "git switch --force": given("-f --force --discard-changes") },
  },
  restore: {
    flags: "-q --quiet --ours --theirs",
    texts: "-s --source",
    rest: paths("write"),
    when: { "-S --staged": { rest: paths("read") }, "-W --worktree": { rest: paths("write") } },
    forms: { "git restore --all": restoresAll },
  },
  reset: {
    flags: "-q --quiet --soft --mixed",
    when: { "--hard --merge --keep": { then: writesTree } },
    forms: { "git reset --hard": given("--hard") },
  },
  "stash stash/push stash/save": {
    flags: "-a -k -q -u --all --keep-index --include-untracked --staged --quiet",
    texts: "-m --message",
    then: stash,
  },
  "stash/pop stash/apply stash/branch": { flags: "-q --quiet --index", then: writesTree },
  "apply am": {
    flags: `${SEQUENCER} -3 -R -v --3way --index --reverse --reject --verbose --whitespace --ignore-whitespace --recount`,
    texts: "-p",
    rest: inputFile,
    then: writesTree,
    when: { "--check --cached --stat --numstat --summary": { then: undefined } },
  },
  merge: { ...MERGING, flags: `${MERGING.flags} --allow-unrelated-histories` },
  "cherry-pick revert": { ...MERGING, flags: `${MERGING.flags} -s -x --allow-empty` },
  rebase: {
    ...MERGING,
    // Here -m takes no value.
    flags: `${MERGING.flags} -i -m -r --interactive --rebase-merges --update-refs --keep-base --root`,
    texts: "-X --onto --strategy-option",
    values: { "-x --exec": code },
  },
  "fetch ls-remote": {
    flags: `${TRANSFER} -a -n -P --append --atomic --unshallow --heads --refs --symref --exit-code --prune-tags --no-prune --update-head-ok`,
    texts: "-j --depth --deepen --filter --jobs --shallow-since --sort",
    values: { "--upload-pack": code },
    then: remote("from"),
  },
  pull: {
    flags: `${TRANSFER} -r --rebase --no-rebase --ff --no-ff --ff-only --no-edit --autostash --no-autostash --no-commit --squash --no-verify --stat --no-stat --unshallow --allow-unrelated-histories`,
    texts: "-X --depth --strategy-option",
    values: { "--upload-pack": code },
    then: pull,
  },
  push: {
    flags: `${TRANSFER} -d -n -u --delete --force-with-lease --force-if-includes --follow-tags --signed --no-verify --atomic --mirror`,
    texts: "-o --push-option",
    values: { "--repo": unsupported, "--receive-pack --exec": code },
    then: remote("to"),
    forms: PUSH_FORMS,
  },
  clone: {
    flags: "-n -q -v --quiet --bare --single-branch --no-tags --no-checkout --progress --sparse",
    texts: "-b -o --branch --depth --filter --origin",
    values: { "-u --upload-pack": code },
    then: clone,
  },
  "worktree/add": {
    flags: "-d -f -q --detach --force --quiet --track --no-track",
    texts: "-b -B",
    first: [outputTree],
  },
  "worktree/remove": {
    flags: "-f --force",
    rest: deleted,
    recursive: true,
    forms: { "git worktree remove --force": given("-f --force") },
  },
  archive: {
    flags: "-v",
    texts: "--format --prefix",
    values: { "-o --output": outputFile },
    then: pathsOrTree("contents"),
  },
});
