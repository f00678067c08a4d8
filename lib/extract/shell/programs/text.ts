import { type Argument, exactText, globFromText, type Stream, textOf, withPattern } from "../argument.ts";
import { isNullDevice, NOTHING } from "../emptying.ts";
import { filtersEnvironment, printsEnvironment } from "../environment.ts";
import { join } from "../paths.ts";
import { type Call, has, type Program, type Programs, valuesOf } from "../program.ts";
import { code, input, inputFile, listed, outputFile, outputTree, pathList, text, unsupported } from "../roles.ts";

/** A filter that only drops or reorders lines leaves a list of names a list of those names. */
function keepsNames(allowed: string): (call: Call) => Stream | undefined {
  return (call: Call): Stream | undefined => {
    const { stdin, options, operands, name } = call;
    const plain = [...options.keys()].every(
      (option: string): boolean => /^-\d$/.test(option) || allowed.split(" ").includes(option),
    );
    const piped = operands.length === (name.endsWith("grep") && !has(call, "-e") ? 1 : 0);
    return plain && piped && stdin && "names" in stdin && stdin.separator === "\n" ? stdin : undefined;
  };
}

/** A search that picks files by name names them, as `grep -r --include=.env` does. */
function searchedNames(call: Call, options: string): void {
  const roots = call.operands.slice(has(call, "-e --regexp -f --file") ? 0 : 1);
  const globs = valuesOf(call, options).flatMap((value: Argument): string[] => {
    if (value.unknown || value.pattern.startsWith("!")) return [];
    const [, before = textOf(value), choices = "", after = ""] = /^([^{]*)\{([^}]*)\}(.*)$/s.exec(textOf(value)) ?? [];
    return choices.split(",").map((choice: string): string => globFromText(before + choice + after));
  });
  for (const root of roots.length > 0 ? roots : [{ pattern: "." }])
    for (const glob of globs) inputFile(join(root, `**/${glob.replace(/^(?:\*\*\/|\.?\/)/, "")}`), call);
}

function concatenated({ stdin, operands, options }: Call): Stream | undefined {
  if (operands.length > 0 && operands.every(isNullDevice)) return NOTHING;
  return operands.length + options.size === 0 ? stdin : undefined;
}

/** `less +'!cmd'` runs a command. */
function paged(file: Argument, call: Call): void {
  (file.pattern.startsWith("+") ? code : input)(file, call);
}

function jqArguments(words: Argument[]): Argument[] {
  // These options take a name and then a value. Without the name they have the usual syntax.
  const named = (word: Argument | undefined): boolean =>
    /^--(?:arg|argjson|slurpfile|rawfile)$/.test(word?.pattern ?? "");
  return words.filter(
    (word: Argument, index: number): boolean => !named(words[index - 1]) || !/^\w+$/.test(word.pattern),
  );
}

function jqFilter(filter: Argument, call: Call): void {
  if (filter.unknown || /\b(?:import|include)\s*"/.test(filter.pattern)) code(call);
  if (filtersEnvironment(filter)) printsEnvironment(call.analysis);
}

/** xxd does not cluster options, and knows each by its first letter: `-cols 8` is `-c 8`, but `-ac 8` is `-a 8`. */
function xxdArguments(words: Argument[]): Argument[] {
  return words.map((word: Argument): Argument => {
    if (/^--?(?:cols|groupsize|len|seek|skip|plain|revert|include|bits)$/.test(word.pattern))
      return withPattern(word, `-${word.pattern.replace(/^-+/, "")[0]}`);
    return /^-(?!ps$|[cgls][-+]?\d|\d|-help$)../s.test(word.pattern) ? { pattern: "--unknown" } : word;
  });
}

/** To uniq, `+2` may be an old spelling of `-s 2`, which moves the other operands up. */
function uniqInput(file: Argument, call: Call): void {
  (/^\+\d/.test(file.pattern) ? unsupported : input)(file, call);
}

/** The programs of binutils take further arguments from `@file`. */
function argumentsFile(word: Argument, call: Call): void {
  if (word.pattern.startsWith("@")) pathList(withPattern(word, word.pattern.slice(1)), call);
}

function inputOrArguments(file: Argument, call: Call): void {
  argumentsFile(file, call);
  input(file, call);
}

const FILTER: Program = { lenient: true, rest: input };
const SEARCH_TEXTS = "-A -B -C -m --after-context --before-context --context --max-count -e --regexp";

/** Programs that read files and print. */
export const TEXT: Programs = {
  cat: {
    flags:
      "-A -b -e -E -n -s -t -T -u -v --number --number-nonblank --squeeze-blank --show-all --show-ends --show-tabs --show-nonprinting",
    rest: input,
    then: concatenated,
  },
  "rev zcat bzcat xzcat gzcat sum": FILTER,
  "head tail": {
    flags: "-NUMBER -f -F -q -r -v -z --follow --retry --quiet --silent --verbose --zero-terminated",
    texts: "-c -n -s --bytes --lines --pid --sleep-interval",
    rest: input,
    then: (call: Call): Stream | undefined => {
      const counts = valuesOf(call, "-c -n --bytes --lines");
      const isEmpty = counts.length === 1 && exactText(counts[0]) === "0" && call.options.size === 1;
      return isEmpty && call.operands.length < 2 && !call.operands[0]?.many ? NOTHING : keepsNames("-n")(call);
    },
  },
  tac: { ...FILTER, texts: "-s --separator" },
  nl: { ...FILTER, texts: "-b -d -f -h -i -l -n -s -v -w" },
  cut: { ...FILTER, texts: "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter" },
  paste: { ...FILTER, texts: "-d --delimiters" },
  join: { ...FILTER, texts: "-1 -2 -a -e -j -o -t -v" },
  comm: { ...FILTER, texts: "--output-delimiter" },
  cmp: { ...FILTER, texts: "-i -n --bytes --ignore-initial" },
  column: { ...FILTER, texts: "-c -o -s -N" },
  "fold fmt pr": { ...FILTER, texts: "-w --width" },
  "expand unexpand": { ...FILTER, texts: "-t --tabs" },
  od: { ...FILTER, texts: "-A -j -N -S -t --format --address-radix" },
  hexdump: { ...FILTER, texts: "-e -n -s", values: { "-f --format-file": inputFile } },
  strings: { ...FILTER, values: { "-e -n -t": argumentsFile }, rest: inputOrArguments },
  "base64 base32": {
    flags: "-d -D -i --decode --ignore-garbage",
    texts: "-w -b --wrap",
    values: { "-o --output": outputFile },
    rest: input,
  },
  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum shasum md5": {
    ...FILTER,
    texts: "-a --algorithm",
    when: { "-c --check": { rest: pathList, otherwise: "-" } },
  },
  wc: { ...FILTER, values: { "--files0-from": pathList } },
  file: {
    flags: "-b -h -i -I -k -L -N -p -r -s -z -0 --brief --mime --mime-type --mime-encoding",
    texts: "-F -e",
    values: { "-f": pathList },
    rest: input,
  },
  "less more": { flags: "-E -F -i -I -m -M -n -N -r -R -s -S -X -d -f", texts: "-p -x", rest: paged },
  xxd: {
    flags: "-a -b -e -i -p -ps -r -u",
    texts: "-c -g -l -s",
    prepare: xxdArguments,
    stopsAtOperand: true,
    first: [input],
    rest: outputFile,
  },
  uniq: {
    flags: "-c -d -D -i -u -z --count --repeated --all-repeated --ignore-case --unique",
    texts: "-f -s -w --skip-fields --skip-chars --check-chars",
    first: [uniqInput],
    rest: outputFile,
    then: keepsNames("-d -i -u"),
  },
  sort: {
    flags: `-b -c -C -d -f -g -h -i -m -M -n -r -R -s -u -V -z --check --reverse --unique --stable --numeric-sort --random-sort
      --human-numeric-sort --general-numeric-sort --version-sort --ignore-case --ignore-leading-blanks --zero-terminated`,
    texts: "-k -t -S --key --field-separator --buffer-size --parallel --sort",
    values: {
      "-o --output": outputFile,
      "-T --temporary-directory": outputTree,
      "--files0-from": pathList,
      "--compress-program": code,
    },
    rest: input,
    then: keepsNames("-f -k -n -r -R -t -u -V"),
  },
  shuf: {
    flags: "-r -z",
    texts: "-i -n",
    values: { "-o --output": outputFile },
    rest: input,
    when: { "-e --echo": { rest: text } },
  },
  iconv: {
    flags: "-c -l -s",
    texts: "-f -t --from-code --to-code",
    values: { "-o --output": outputFile },
    rest: input,
  },
  diff: {
    flags: `-NUMBER -a -b -B -c -d -e -E -i -N -p -q -s -t -T -u -w -y -Z --brief --color --context --unified --new-file --text
      --side-by-side --suppress-common-lines --ignore-all-space --ignore-case --ignore-blank-lines --ignore-space-change
      --report-identical-files --strip-trailing-cr -r --recursive`,
    texts: `-C -U -F -I -L -W -x --exclude --label --width --ignore-matching-lines --line-format --old-line-format
      --new-line-format --unchanged-line-format --changed-group-format --unchanged-group-format`,
    values: { "-X --exclude-from --from-file --to-file": input },
    // Given a directory, it reads the files in it even without -r.
    recursive: true,
    rest: input,
  },
  "grep egrep fgrep zgrep": {
    flags: `-NUMBER -a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -s -T -U -v -w -x -y -z -Z --color --colour --count --text
      --extended-regexp --fixed-strings --perl-regexp --basic-regexp --ignore-case --invert-match --word-regexp --line-regexp
      --files-with-matches --files-without-match --only-matching --quiet --silent --no-messages --with-filename --no-filename
      --line-number --line-buffered --null --null-data --byte-offset --no-group-separator`,
    texts: `${SEARCH_TEXTS} -D --include --exclude --exclude-dir --binary-files --label --devices --group-separator`,
    values: { "-f --file --exclude-from": inputFile, "-d --directories": text },
    first: [text],
    rest: input,
    when: {
      "-e --regexp -f --file": { first: [] },
      "-r -R --recursive --dereference-recursive -d --directories": { recursive: true, otherwise: "." },
    },
    then: (call: Call): Stream | undefined => {
      if (call.recursive) searchedNames(call, "--include");
      return keepsNames("-e -E -F -i -P -v -w -x")(call);
    },
  },
  rg: {
    flags: `-a -b -c -F -H -i -I -l -L -n -N -o -p -P -q -s -S -u -U -v -w -x -0 -. --count --count-matches --fixed-strings
      --ignore-case --smart-case --case-sensitive --files-with-matches --files-without-match --line-number --no-line-number
      --only-matching --quiet --invert-match --word-regexp --hidden --no-ignore --no-ignore-vcs --heading --no-heading --json
      --multiline --multiline-dotall --pcre2 --follow --column --vimgrep --with-filename --no-filename --no-messages --null
      --stats --text --trim --type-list`,
    texts: `${SEARCH_TEXTS} -d -g -j -M -r -t -T --glob --iglob --type --type-not --type-add --replace --color --sort --sortr
      --max-depth --max-columns --max-filesize --threads`,
    values: { "-f --file --ignore-file": inputFile, "--pre --hostname-bin": code },
    first: [text],
    rest: input,
    recursive: true,
    otherwise: ".",
    then: (call: Call): void => searchedNames(call, "-g --glob --iglob"),
    when: { "-e --regexp -f --file": { first: [] }, "--files": { first: [], rest: listed, then: undefined } },
  },
  jq: {
    flags: `-a -c -C -e -j -M -n -r -R -s -S --raw-output --compact-output --slurp --null-input --raw-input --sort-keys --tab
      --exit-status --join-output --stream --args --jsonargs --monochrome-output --color-output`,
    texts: "--arg --argjson --indent",
    values: { "--slurpfile --rawfile": inputFile },
    prepare: jqArguments,
    first: [jqFilter],
    rest: input,
    when: { "-f --from-file": { first: [unsupported] } },
  },
  bc: { flags: "-l -q -s -w", rest: input },
};
