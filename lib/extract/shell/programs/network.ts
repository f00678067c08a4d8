import { type Argument, exactText, literal, textOf, withPattern } from "../argument.ts";
import { remoteOf } from "../hosts.ts";
import { join, touch } from "../paths.ts";
import { type Call, has, type Programs, type Role, valuesOf } from "../program.ts";
import { code, host, input, inputFile, moved, outputFile, outputTree, pathList, text, unsupported } from "../roles.ts";
import { landings } from "./destinations.ts";

/** A value that names a file after a marker, as `@` does in `-d @file`. */
function marked(marker: RegExp, couldFollow: RegExp): Role {
  return (value: Argument, call: Call): void => {
    const found = marker.exec(value.pattern)?.[0];
    if (found !== undefined) inputFile(withPattern(value, value.pattern.slice(found.length)), call);
    else if (value.unknown ? couldFollow.test(value.pattern) : /^[*?]/.test(value.pattern))
      call.analysis.findings.doubt("unresolved_expansion");
  };
}

const data = marked(/^@/, /^$/);

function formField(field: Argument, call: Call): void {
  // Quotes, lists and `;headers=@file` name files in further ways.
  if (/=[@<].*[",]|;\s*headers=/s.test(field.pattern.slice(0, 4096))) unsupported(call);
  marked(/^[^=]*=[@<]/, /^[^=]*=?$/)(withPattern(field, field.pattern.split(";")[0] ?? ""), call);
}

/** curl expands `{a,b}` and `[1-9]` in uploads, and `#1` in outputs. */
function withoutCurlGlob(role: Role): Role {
  return (path: Argument, call: Call): void => (/[{[]|#\d/.test(path.pattern) ? unsupported : role)(path, call);
}

function writeOut(format: Argument, call: Call): void {
  if (format.unknown || /^@|%output/.test(format.pattern)) unsupported(call);
}

function remoteName(url: Argument): string {
  const name = /^(?:[^/]*\/\/)?[^/]*\/(?:.*\/)?([\w.+-]+)$/.exec(exactText(url)?.slice(0, 4096) ?? "")?.[1];
  return name === undefined || /^\.+$/.test(name) || textOf(url).length > 4096 || /[?#]/.test(textOf(url)) ? "*" : name;
}

function curlSaves(call: Call): void {
  for (const url of [...call.operands, ...valuesOf(call, "--url")]) {
    outputFile({ pattern: has(call, "-J --remote-header-name") ? "*" : `./${remoteName(url)}` }, call);
  }
}

function wgetSaves(call: Call): void {
  for (const directory of has(call, "-P --directory-prefix")
    ? valuesOf(call, "-P --directory-prefix")
    : [literal(".")]) {
    if (call.recursive) outputTree(directory, call);
    // A name that is taken gets a number after it.
    else for (const url of call.operands) outputFile(join(directory, `${remoteName(url)}*`.replace("**", "*")), call);
  }
}

function transfer(call: Call): void {
  const destination = call.operands.length > 1 ? call.operands.at(-1) : undefined;
  const sources = destination && !destination.many ? call.operands.slice(0, -1) : call.operands;
  for (const operand of call.operands) {
    const remote = remoteOf(operand);
    if (remote) host(remote, call);
  }
  for (const source of sources)
    if (!remoteOf(source)) (has(call, "--remove-source-files") ? moved : input)(source, call);
  if (!destination || remoteOf(destination)) return;
  // The other side chooses the names of what it sends.
  const names = sources.map((source: Argument): Argument => (remoteOf(source) ? { pattern: "*" } : source));
  const prunes = has(
    call,
    "--delete --del --delete-before --delete-during --delete-after --delete-delay --delete-excluded",
  );
  const whole = has(call, "-R --relative");
  for (const path of whole ? [destination] : landings(names, destination, false, call.recursive)) {
    touch(call, prunes ? ["write", "delete"] : ["write"], path, call.recursive || whole);
  }
}

function remoteShell(command: Argument, call: Call): void {
  if (!/^ssh(?: -p ?\d+)?$/.test(exactText(command) ?? "")) code(call);
}

function sshOption(option: Argument, call: Call): void {
  if (
    !/^(?:StrictHostKeyChecking|BatchMode|ConnectTimeout|ServerAlive\w+|LogLevel|Port|User)[= ]\w/i.test(option.pattern)
  )
    unsupported(call);
}

function lookedUp(word: Argument, call: Call): void {
  if (/^(?:\+|(?:A|AAAA|ANY|CNAME|MX|NS|PTR|SOA|SRV|TXT|IN)$)/i.test(word.pattern)) return;
  host(withPattern(word, word.pattern.replace(/^@/, "")), call);
}

export const NETWORK: Programs = {
  curl: {
    flags: `-# -0 -4 -6 -f -g -G -i -I -J -k -l -L -n -N -q -R -s -S -v --silent --show-error --fail --fail-with-body --location
      --include --head --insecure --verbose --compressed --get --globoff --http1.0 --http1.1 --http2 --ipv4 --ipv6 --no-buffer
      --progress-bar --no-progress-meter --create-dirs --remote-header-name --tlsv1.2 --tlsv1.3 --retry-all-errors
      --retry-connrefused --path-as-is --basic --digest`,
    texts: `-A -C -e -m -r -u -X --user-agent --referer --max-time --connect-timeout --range --user --request --data-raw --retry
      --retry-delay --retry-max-time --max-redirs --limit-rate --form-string --continue-at --oauth2-bearer --proto`,
    values: {
      "-d --data --data-binary --data-ascii --json -H --header": data,
      "--data-urlencode --url-query": marked(/^[^=@]*@/, /^[^=]*$/),
      "-F --form": formField,
      "-b --cookie": marked(/^(?=[^=]*$)/, /^[^=]*$/),
      "-T --upload-file": withoutCurlGlob(inputFile),
      "-o --output": withoutCurlGlob(outputFile),
      "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr": outputFile,
      "--cacert --cert --key -E": inputFile,
      "--url -x --proxy": host,
      "-w --write-out": writeOut,
      "-K --config --resolve --connect-to --unix-socket --output-dir --variable": unsupported,
    },
    rest: host,
    when: { "-O --remote-name --remote-name-all": { then: curlSaves } },
  },
  wget: {
    flags: `-4 -6 -c -k -N -q -S -v -nc -nd -nH -np -nv --quiet --continue --verbose --no-verbose --no-clobber --no-parent
      --no-check-certificate --server-response --timestamping --show-progress --progress --convert-links`,
    texts: `-A -l -P -R -t -T -U -w --directory-prefix --header --method --post-data --body-data --timeout --tries --user-agent
      --user --password --level --accept --reject --wait --limit-rate --max-redirect`,
    values: {
      "-O --output-document -o --output-file -a --append-output --save-cookies": outputFile,
      "--post-file --body-file --load-cookies": inputFile,
      "-i --input-file": pathList,
      "-e --execute --use-askpass": code,
    },
    rest: host,
    then: wgetSaves,
    when: {
      "-r -m -p -x --recursive --mirror --page-requisites": { recursive: true },
      "-O --output-document --spider": { then: undefined },
    },
  },
  rsync: {
    flags: `-c -D -g -h -H -i -l -L -m -n -o -O -p -P -q -R -S -t -u -v -W -x -z -A -X -E --verbose --compress --progress --partial
      --human-readable --checksum --update --dry-run --stats --quiet --relative --times --perms --links --copy-links --existing
      --ignore-existing --size-only --itemize-changes --prune-empty-dirs --inplace --remove-source-files --delete --del
      --delete-before --delete-during --delete-after --delete-delay --delete-excluded --info --no-perms --no-owner --no-group`,
    texts: "--exclude --include --bwlimit --chmod --chown --max-size --min-size --port --timeout",
    values: {
      "-e --rsh": remoteShell,
      "--rsync-path": code,
      "--files-from": pathList,
      "--exclude-from --include-from": inputFile,
    },
    when: { "-a -r -d --archive --recursive --dirs": { recursive: true } },
    then: transfer,
  },
  scp: {
    flags: "-3 -4 -6 -B -C -p -q -v",
    texts: "-c -l -P",
    values: { "-i": inputFile, "-o": sshOption, "-J": host, "-S": code },
    when: { "-r": { recursive: true } },
    then: transfer,
  },
  // With no command, the other side runs what arrives on standard input.
  ssh: {
    lenient: true,
    stopsAtOperand: true,
    texts: "-b -c -D -E -F -i -l -L -m -o -O -p -R -S -W",
    values: { "-J": host },
    first: [host],
    then: code,
  },
  "nc ncat netcat telnet": {
    flags: "-4 -6 -n -N -u -v -z",
    texts: "-q -w",
    values: { "-c -e --exec --sh-exec": code },
    first: [host],
    rest: text,
  },
  "ping ping6": { flags: "-4 -6 -a -n -o -q -v", texts: "-c -i -s -t -w -W", rest: host },
  "dig host nslookup": { flags: "-4 -6 -a -v", texts: "-p -t", values: { "-x": host }, rest: lookedUp },
};
