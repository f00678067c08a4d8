import { type Argument, globFromText, textOf, withPattern } from "../argument.ts";
import { remoteOf } from "../hosts.ts";
import { lastSegment, resolve, touch } from "../paths.ts";
import { type Call, has, type Program, type Programs, type Role, valuesOf } from "../program.ts";
import { code, host, input, inputFile, moved, outputFile, outputTree, pathList, unsupported } from "../roles.ts";

const HERE: Argument = { pattern: "." };

/** In `tar czf out.tgz src` the first word is options, and their values follow in the same order. */
function oldStyle([first, ...rest]: Argument[]): Argument[] {
  if (!first || !/^[A-Za-z]{1,32}$/.test(first.pattern) || first.unknown) return first ? [first, ...rest] : [];
  const options = [...first.pattern].flatMap((letter: string): Argument[] => [
    { pattern: `-${letter}` },
    ...("bCfFgHIKLNTVX".includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [...options, ...rest];
}

function tar(call: Call): void {
  const creates = has(call, "-c -r -u --create --append --update");
  const extracts = has(call, "-x --extract --get");
  for (const archive of valuesOf(call, "-f --file")) {
    const remote = remoteOf(archive);
    if (remote) host(remote, call);
    else (creates ? outputFile : inputFile)(archive, call);
  }
  const directories = valuesOf(call, "-C --directory");
  if (directories.length > 1) unsupported(call);
  const changed = directories[0] ? { ...call, cwd: resolve(directories[0], call.cwd, call.analysis.workspace) } : call;
  // -C applies only to the names that follow it.
  const early = new Set(call.words.slice(0, call.words.findLastIndex(isChange) + 1));
  const sitesOf = (member: Argument): Call[] => (early.has(member) ? [call, changed] : [changed]);
  if (extracts && !has(call, "-O --to-stdout")) {
    for (const site of [changed, ...call.operands.flatMap(sitesOf)]) outputTree(HERE, site);
  }
  if (!creates && !has(call, "-d --diff --compare")) return;
  for (const member of creates ? call.operands : [HERE]) {
    for (const site of sitesOf(member))
      touch(site, has(call, "--remove-files") ? ["contents", "delete"] : ["contents"], member, true);
  }
}

function isChange({ pattern }: Argument): boolean {
  return /^(?:-[A-Za-z]*C|--directory)/.test(pattern);
}

function compressor(suffix: string, expands: boolean): Program {
  const replace: Role = (path: Argument, call: Call): void => {
    if (path.pattern === "-") return;
    const keeps = has(call, "-k --keep");
    let result = `${path.pattern}${suffix}`;
    (keeps ? input : moved)(path, call);
    if (expands || has(call, "-d --decompress --uncompress")) {
      // Without the usual suffix, the name of the result is guessed from several others.
      const stem = path.pattern.endsWith(suffix) ? path.pattern.slice(0, -suffix.length) : undefined;
      if (stem === undefined) (keeps ? input : moved)(withPattern(path, `${path.pattern}?*`), call);
      result = stem ?? (path.pattern.includes("**") ? path.pattern : path.pattern.replace(/(^|\/)[^/]*$/, "$1*"));
    }
    if (call.recursive) outputTree(path, call);
    outputFile(withPattern(path, result), call);
  };
  return {
    flags:
      "-NUMBER -d -f -k -n -q -v -z --best --fast --force --keep --quiet --verbose --decompress --uncompress --no-name",
    rest: replace,
    when: { "-r --recursive": { recursive: true }, "-c -l -t --stdout --to-stdout --list --test": { rest: input } },
  };
}

function zipArchive(archive: Argument, call: Call): void {
  outputFile(archive, call);
  if (archive.pattern !== "-" && !lastSegment(archive).includes("."))
    outputFile(withPattern(archive, `${archive.pattern}.zip`), call);
}

/** zip matches wildcards itself, and its `*` crosses directories. */
function zipMember(member: Argument, call: Call): void {
  const wildcardAt = globFromText(textOf(member)).search(/[*?]/);
  const matched = wildcardAt >= 0 && /\\|\[/.test(member.pattern);
  const path = matched
    ? withPattern(member, `${member.pattern.slice(0, member.pattern.lastIndexOf("/", wildcardAt) + 1)}**`)
    : member;
  (has(call, "-m --move") ? moved : input)(path, call);
}

function unzip(call: Call): void {
  for (const directory of has(call, "-d") ? valuesOf(call, "-d") : [HERE]) outputTree(directory, call);
}

export const ARCHIVES: Programs = {
  "tar gtar bsdtar": {
    flags: `-a -c -d -h -j -J -k -m -o -O -p -r -S -t -u -v -x -z -Z --create --append --update --extract --get --list --diff
      --compare --gzip --gunzip --bzip2 --xz --zstd --auto-compress --verbose --to-stdout --remove-files --dereference
      --preserve-permissions --no-same-owner --numeric-owner --overwrite --keep-old-files --exclude-vcs --null --wildcards
      --no-recursion --totals --one-file-system`,
    texts: "-b -C -f -H --file --directory --exclude --strip-components --owner --group --mode --mtime --format --sort",
    values: {
      "-T --files-from": pathList,
      "-X --exclude-from": inputFile,
      "-I -F --use-compress-program --to-command --checkpoint-action --info-script --rsh-command": code,
    },
    prepare: oldStyle,
    then: tar,
  },
  "gzip pigz": compressor(".gz", false),
  gunzip: compressor(".gz", true),
  bzip2: compressor(".bz2", false),
  bunzip2: compressor(".bz2", true),
  xz: compressor(".xz", false),
  unxz: compressor(".xz", true),
  zip: {
    flags: "-NUMBER -D -j -m -q -u -v -X -y --move --quiet",
    texts: "-x --exclude",
    values: { "-TT --unzip-command": code },
    first: [zipArchive],
    rest: zipMember,
    when: { "-r --recurse-paths": { recursive: true } },
  },
  unzip: {
    flags: "-a -j -n -o -q -u",
    texts: "-d -x -P",
    first: [inputFile],
    then: unzip,
    when: { "-c -l -p -t -v -Z": { then: undefined } },
  },
};
