import { type Argument, withPattern } from "../argument.ts";
import { emptied, isBlank } from "../emptying.ts";
import { splitSetting } from "../environment.ts";
import { join, lastSegment, touch } from "../paths.ts";
import { type Call, has, type Program, type Programs, valuesOf } from "../program.ts";
import {
  deleted,
  edited,
  input,
  inputFile,
  inputTree,
  listed,
  moved,
  outputFile,
  pathList,
  text,
  unsupported,
  written,
} from "../roles.ts";
import { writeDestination, writeLinks } from "./destinations.ts";

const TARGET_OPTIONS = "-t --target-directory";

function withParents(path: Argument, call: Call): void {
  const segments = path.pattern.split("/");
  while (segments.length > 0) {
    deleted(withPattern(path, segments.join("/")), call);
    segments.pop();
  }
}

/** A link opens its target to whoever can reach the link. A symbolic one is read from the link's own directory. */
function linkTarget(target: Argument, call: Call): void {
  const relative = has(call, "-s --symbolic") && !has(call, "-r --relative") && !/^[/~\0]/.test(target.pattern);
  const directories = valuesOf(call, TARGET_OPTIONS);
  const link = call.operands.length > 1 ? call.operands.at(-1) : undefined;
  if (!relative || (!link && directories.length === 0)) return inputTree(target, call);
  if (link && directories.length === 0) {
    const isDirectory =
      link.pattern.endsWith("/") || /^(?:\.\.?|~)$/.test(lastSegment(link)) || call.operands.length > 2;
    if (!isDirectory) directories.push(join(link, ".."));
    if (!has(call, "-T --no-target-directory")) directories.push(link);
  }
  for (const directory of directories)
    inputTree({ ...join(directory, target.pattern), unknown: directory.unknown || target.unknown }, call);
}

function link(call: Call): void {
  if (call.operands.length === 1) linkTarget(call.operands[0] as Argument, call);
  writeLinks(call);
}

/** `chmod -x file` has a mode that looks like an option. */
function quoteMode(words: Argument[]): Argument[] {
  const at = words.findIndex((word: Argument): boolean => /^-[rwxXst]+(?:[,+=-].*)?$/.test(word.pattern));
  return at < 0 ? words : [{ pattern: "mode" }, ...words.toSpliced(at, 1)];
}

function ddOperand(operand: Argument, call: Call): void {
  const setting = splitSetting(operand);
  if (!setting) return unsupported(call);
  if (setting.name === "if") inputFile(setting.value, call);
  if (setting.name === "of") written(setting.value, call);
}

function ddEmpties(call: Call): void {
  const settings = new Map(
    call.operands.flatMap((word) => splitSetting(word) ?? []).map((one) => [one.name, one.value]),
  );
  const [source, target] = [settings.get("if"), settings.get("of")];
  const copiesNothing = source ? /^\/dev\/(?:null|zero|u?random)$/.test(source.pattern) : isBlank(call.stdin);
  if (target && (copiesNothing || settings.get("count")?.pattern === "0")) emptied(target, call);
}

/** Any size but a larger one may leave nothing. */
function truncated(path: Argument, call: Call): void {
  written(path, call);
  const sizes = valuesOf(call, "-s --size");
  if (sizes.length === 0 || !sizes.every(({ pattern }: Argument): boolean => /^[+>%]/.test(pattern)))
    emptied(path, call);
}

function teed(path: Argument, call: Call): void {
  written(path, call);
  if (isBlank(call.stdin) && !has(call, "-a --append")) emptied(path, call);
}

/** Go's programs do not cluster options. */
function wholeOptions(words: Argument[]): Argument[] {
  return words.map((word: Argument): Argument => (/^-[^-]./s.test(word.pattern) ? { pattern: "--unknown" } : word));
}

function gofmtPath(path: Argument, call: Call): void {
  const prints = has(call, "-d") || !has(call, "-l -w");
  for (const file of path.pattern.endsWith(".go") ? [path] : [path, join(path, "**/*.go")]) {
    touch(call, [prints ? "contents" : "unshown"], file);
    if (has(call, "-w")) written(file, call);
  }
}

function splitPieces(call: Call): void {
  const prefix = call.operands[1] ?? { pattern: "x" };
  touch(call, ["write"], withPattern(prefix, `${prefix.pattern}*`));
}

function temporaryFile(call: Call): void {
  const [template] = call.operands;
  const [directory = template && !has(call, "-t") ? undefined : { pattern: "/tmp" }] = valuesOf(call, "-p");
  const name = template ?? { pattern: "tmp.XXXXXXXXXX" };
  const pattern = name.pattern.replace(/X{3,}(?=[^X/]*$)/, "*");
  written(
    directory
      ? { ...join(directory, pattern), unknown: directory.unknown || name.unknown }
      : withPattern(name, pattern),
    call,
  );
}

const COPY: Program = { texts: TARGET_OPTIONS, last: text, then: writeDestination };
const OWNERSHIP: Program = {
  flags: "-c -f -h -v -P --changes --silent --quiet --verbose --no-dereference --preserve-root",
  texts: "--from",
  values: { "--reference": listed },
  first: [text],
  rest: written,
  when: { "-R --recursive": { recursive: true }, "--reference": { first: [] } },
};

/** Programs that list, make, change and remove files. */
export const FILES: Programs = {
  "ls dir vdir": {
    lenient: true,
    flags: "--color",
    texts: "-I --ignore --hide --sort --time-style --format --block-size --width",
    rest: listed,
    otherwise: ".",
    when: { "-R --recursive": { recursive: true } },
  },
  tree: {
    flags:
      "-a -A -C -d -D -f -F -g -h -i -J -l -n -N -p -q -Q -r -s -t -u -v -x --dirsfirst --noreport --prune --du --gitignore",
    texts: "-I -L -P --charset --filelimit",
    values: { "-o": outputFile },
    rest: listed,
    recursive: true,
    otherwise: ".",
  },
  du: {
    lenient: true,
    texts: "-B -d -t --block-size --max-depth --threshold --exclude",
    values: { "-X --exclude-from": inputFile, "--files0-from": pathList },
    rest: listed,
    recursive: true,
    otherwise: ".",
  },
  stat: { lenient: true, texts: "-c --format --printf", rest: listed },
  "readlink realpath": { lenient: true, rest: listed },
  rm: {
    flags: "-d -f -i -I -v --dir --force --interactive --verbose --one-file-system --preserve-root --no-preserve-root",
    rest: deleted,
    when: { "-r -R --recursive": { recursive: true } },
  },
  rmdir: {
    flags: "-v --verbose --ignore-fail-on-non-empty",
    rest: deleted,
    when: { "-p --parents": { rest: withParents } },
  },
  unlink: { rest: deleted },
  shred: {
    flags: "-f -u -v -x -z --force --remove --verbose --zero",
    texts: "-n -s --iterations --size",
    rest: (path: Argument, call: Call): void => touch(call, ["write", "delete"], path),
  },
  "mkdir mkfifo": { flags: "-p -v --parents --verbose", texts: "-m --mode", rest: written },
  touch: {
    flags: "-a -c -h -m --no-create",
    texts: "-d -t --date",
    values: { "-r --reference": listed },
    rest: written,
  },
  truncate: { flags: "-c --no-create", texts: "-s --size", values: { "-r --reference": listed }, rest: truncated },
  tee: { flags: "-a -i -p --append --ignore-interrupts", rest: teed },
  "dos2unix unix2dos": { flags: "-f -k -q", rest: edited },
  gofmt: { flags: "-d -e -l -s -w", texts: "-r", stopsAtOperand: true, prepare: wholeOptions, rest: gofmtPath },
  chmod: { ...OWNERSHIP, prepare: quoteMode },
  "chown chgrp": OWNERSHIP,
  cp: {
    ...COPY,
    flags: `-d -f -H -i -L -n -p -P -T -u -v -x --force --interactive --no-clobber --preserve --no-preserve --update --verbose
      --dereference --no-dereference --no-target-directory --reflink --sparse --remove-destination`,
    rest: input,
    when: { "-r -R -a --recursive --archive": { recursive: true }, [TARGET_OPTIONS]: { last: undefined } },
  },
  mv: {
    ...COPY,
    flags: "-f -i -n -T -u -v --force --interactive --no-clobber --no-target-directory --update --verbose",
    rest: moved,
    recursive: true,
    when: { [TARGET_OPTIONS]: { last: undefined } },
  },
  ln: {
    ...COPY,
    flags: "-f -i -n -r -s -T -v --force --no-dereference --relative --symbolic --no-target-directory --verbose",
    rest: linkTarget,
    then: link,
    when: { [TARGET_OPTIONS]: { last: undefined } },
  },
  install: {
    ...COPY,
    flags: "-c -C -D -p -T -v",
    texts: `${TARGET_OPTIONS} -g -m -o --group --mode --owner`,
    rest: input,
    when: {
      [TARGET_OPTIONS]: { last: undefined },
      "-d --directory": { last: undefined, rest: written, then: undefined },
    },
  },
  dd: { rest: ddOperand, then: ddEmpties },
  split: {
    flags: "-NUMBER -d -e -x --numeric-suffixes --verbose",
    texts: "-a -b -C -l -n -t --suffix-length --bytes --line-bytes --lines --number --additional-suffix",
    first: [input],
    then: splitPieces,
  },
  mktemp: { flags: "-d -q -t -u --directory", texts: "-p", then: temporaryFile },
};
