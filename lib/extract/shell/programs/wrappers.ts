import { type Argument, exactText, literal, type Stream, UNKNOWN } from "../argument.ts";
import { checkVariable, splitSetting, WHOLE_ENVIRONMENT } from "../environment.ts";
import { type Call, has, type Program, type Programs, valuesOf } from "../program.ts";
import { code, directory, inputFile, outputFile, text } from "../roles.ts";
import { initialState } from "../shell-state.ts";
import { fillIn } from "./placeholders.ts";

/** Runs the operands as a command, after some that are the wrapper's own. */
function runsAfter(own: number): (call: Call) => Stream | undefined {
  return (call: Call): Stream | undefined => {
    if (
      call.operands
        .slice(0, own)
        .some((word: Argument): boolean => word.many === true || (word.unknown === true && !word.numeric))
    ) {
      call.analysis.findings.doubt("unresolved_expansion");
    }
    return call.analysis.invoke(call.operands.slice(own), call);
  };
}

function runsWithSettings(call: Call): Stream | undefined {
  let count = 0;
  for (const word of call.operands) {
    const setting = splitSetting(word);
    if (!setting || word.many) break;
    checkVariable(setting.name, setting.value, call.analysis);
    count += 1;
  }
  return call.analysis.invoke(call.operands.slice(count), call);
}

function watch(call: Call): void {
  const texts = call.operands.map(exactText);
  if (texts.includes(undefined)) call.analysis.findings.doubt("unresolved_expansion");
  else call.analysis.script(texts.join(" "), initialState(call.cwd));
}

/** The arguments that xargs reads. */
function items(call: Call, byLine: boolean): Argument[] {
  const { stdin } = call;
  const byNul = has(call, "-0 --null");
  if (
    !stdin ||
    has(call, "-a --arg-file -E") ||
    valuesOf(call, "-d --delimiter").some((value: Argument): boolean => exactText(value) !== "\\n")
  )
    return [UNKNOWN];
  if ("names" in stdin) {
    const agrees = byNul === (stdin.separator === "\0") && !(byNul && has(call, "-d --delimiter"));
    const whole = byNul || !stdin.names.some((name: Argument): boolean => /[\s"']|\\\\/.test(name.pattern));
    return agrees && whole
      ? stdin.names.map((name: Argument): Argument => ({ ...name, split: name.split || !byNul }))
      : [UNKNOWN];
  }
  if (!("text" in stdin)) return [{ ...UNKNOWN, identifier: true }];
  if (byNul || has(call, "-d --delimiter") || /["'\\]/.test(stdin.text)) return [UNKNOWN];
  return stdin.text
    .split(byLine ? "\n" : /[ \t\n]+/)
    .filter(Boolean)
    .map((item: string): Argument => literal(item.trimStart()));
}

function xargs(call: Call): void {
  const { analysis, cwd } = call;
  const command = call.operands.length > 0 ? call.operands : [literal("echo")];
  const markers = valuesOf(call, "-I -i --replace").map(({ pattern, unknown }: Argument): string =>
    unknown ? "" : pattern,
  );
  const marker = markers[0] ?? (has(call, "-i --replace") ? "{}" : undefined);
  const names = items(call, marker !== undefined);
  if (marker === "" || markers.length > 1) return analysis.findings.doubt("unresolved_expansion");
  if (marker !== undefined) {
    for (const name of names)
      for (const filled of fillIn(command, marker, name)) analysis.invoke(filled, { analysis, cwd });
    // A later -n or -L cancels the marker.
    if (!has(call, "-n -L -l --max-args --max-lines")) return;
  }
  // The names arrive in batches of any size, so each may be in any place.
  for (const name of names) analysis.invoke([...command, { ...name, many: true }], { analysis, cwd });
  if (names.length !== 1) analysis.invoke([...command, ...names], { analysis, cwd });
  if (!has(call, "-r --no-run-if-empty") && call.stdin && "names" in call.stdin)
    analysis.invoke(command, { analysis, cwd });
}

const WRAPPER: Program = { stopsAtOperand: true, then: runsAfter(0) };

/** Programs that run another. */
export const WRAPPERS: Programs = {
  "sudo doas": {
    ...WRAPPER,
    flags: "-b -E -H -k -n -S --preserve-env --non-interactive",
    texts: "-g -p -u --group --user",
    values: { "-D --chdir": directory },
    then: (call: Call): Stream | undefined => call.analysis.findings.elevated(() => runsWithSettings(call)),
    when: { "-i -s -e --login --shell --edit": { then: code } },
  },
  env: {
    ...WRAPPER,
    flags: "-0 -i -v --null --ignore-environment",
    texts: "-u --unset",
    values: { "-C --chdir": directory, "-S --split-string": code },
    then: runsWithSettings,
    forms: {
      [WHOLE_ENVIRONMENT]: (call: Call): boolean =>
        call.operands.every(splitSetting) && !has(call, "-i --ignore-environment -S --split-string --help --version"),
    },
  },
  "timeout gtimeout": {
    ...WRAPPER,
    flags: "-v --foreground --preserve-status",
    texts: "-k -s --kill-after --signal",
    first: [text],
    then: runsAfter(1),
  },
  nice: { ...WRAPPER, flags: "-NUMBER", texts: "-n --adjustment" },
  ionice: { ...WRAPPER, flags: "-t", texts: "-c -n" },
  stdbuf: { ...WRAPPER, texts: "-e -i -o --error --input --output" },
  time: { ...WRAPPER, flags: "-a -l -p -v --verbose", texts: "-f --format", values: { "-o --output": outputFile } },
  setsid: { ...WRAPPER, flags: "-f -w" },
  "nohup busybox command": WRAPPER,

  watch: {
    ...WRAPPER,
    flags: "-b -c -d -e -g -t --color --differences --no-title",
    texts: "-n --interval",
    then: watch,
  },
  xargs: {
    stopsAtOperand: true,
    flags: "-0 -o -p -r -t -x --null --no-run-if-empty --verbose --interactive --exit",
    texts: "-d -E -I -L -n -P -s --delimiter --max-args --max-procs --max-chars",
    attached: "-i -l --replace --max-lines",
    values: { "-a --arg-file": inputFile },
    then: xargs,
  },
};
