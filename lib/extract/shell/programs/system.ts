import type { Argument } from "../argument.ts";
import { WHOLE_ENVIRONMENT } from "../environment.ts";
import { testedFiles } from "../file-tests.ts";
import type { Call, Programs } from "../program.ts";
import { inputFile, listed, text, unsupported } from "../roles.ts";
import { addRun } from "../run-entry.ts";
import type { Site } from "../shell-state.ts";

function dateFormat(format: Argument, call: Call): void {
  // Any other operand sets the clock.
  if (!format.pattern.startsWith("+")) unsupported(call);
}

function namesNoVariable({ words }: Call): boolean {
  return words.every(({ pattern, many }: Argument): boolean => many === true || /^-(?:0|-|-n\w*)$/.test(pattern));
}

/** `ps eww` on Linux, and `ps -E` on macOS. */
function showsEnvironments({ words }: Call): boolean {
  return words.some(({ pattern }: Argument, index: number): boolean => {
    const isValue = /^(?:-\w*[CGgOoptUu]|\w*[OoptU]|--[a-z]+)$/.test(words[index - 1]?.pattern ?? "");
    return !isValue && /^(?:(?=.*e)|-(?=.*E))[a-zA-Z]+$/.test(pattern);
  });
}

/** Programs that report on the machine, or only compute. */
export const SYSTEM: Programs = {
  [`echo printf true false pwd yes seq sleep expr factor basename dirname tr cal ncal uname arch nproc id whoami
    groups logname users who w uptime tty locale getconf which whereis pstree pgrep pidof free vmstat lscpu
    lsblk uuidgen clear colrm`]: { inert: true },
  printenv: { inert: true, forms: { [WHOLE_ENVIRONMENT]: namesNoVariable } },
  ps: { inert: true, forms: { [WHOLE_ENVIRONMENT]: showsEnvironments } },
  "test [": {
    analyse: (name: string, words: Argument[], site: Site): void => {
      addRun([name], 1, site.analysis);
      testedFiles(words, site);
    },
  },
  date: {
    flags: "-u -R -j --utc --universal --rfc-email --rfc-3339 --iso-8601",
    texts: "-d --date -v",
    attached: "-I",
    values: { "-f --file": inputFile, "-r --reference": listed },
    rest: dateFormat,
  },
  hostname: {
    flags: "-a -A -d -f -i -I -s --fqdn --short --domain --ip-address --all-ip-addresses",
    rest: unsupported,
  },
  df: { lenient: true, texts: "-B -t -x --block-size --type --exclude-type", rest: listed },
  top: { flags: "-b -c -H -i -S -1", texts: "-d -n -o -p -u -U -l" },
  mount: { flags: "-l -v", rest: unsupported },
  ifconfig: { flags: "-a -v", first: [text], rest: unsupported },
};
