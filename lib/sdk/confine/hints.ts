import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";

const TAIL_BYTES = 16_384;

const HINTS: [RegExp, string][] = [
  [
    /EXDEV|cross-device link/i,
    "A confined command cannot rename a folder that existed before it, or a file from /tmp into the project. `mv` can.",
  ],
  [/docker\.sock|docker (?:daemon|api)|podman\.sock/i, "A confined command cannot reach Docker."],
  [/\/dev\/tty\b/, "A confined command has the terminal as its input and output, but cannot open /dev/tty."],
  [/EROFS|read-only file system/i, "A confined command can write only to the project and to temporary folders."],
  [
    /ECONNREFUSED|connection refused|(?:failed|couldn't|could not) (?:to )?connect to/i,
    "A confined command has a network of its own, and a server that it starts ends with it.",
  ],
];
/** What git, ssh and gh print without credentials. */
const NO_CREDENTIALS =
  /could not read (?:Username|Password|from remote repository)|Permission denied \(publickey|gpg failed to sign|please run: +gh auth login|set the GH_TOKEN environment variable|not logged into any GitHub hosts/i;
const RUN_APART =
  "This whole command ran confined, where git and gh have no credentials. " +
  "Run the git or gh part as a command of its own, with its arguments written out.";

/** The end of what a command printed, in which to look for what confinement caused. */
export class OutputTail {
  #seen: Buffer = Buffer.alloc(0);
  /** Where standard error stood, if it is a file. Output that goes straight there can be read back. */
  readonly #start = sizeOfErrorFile();

  add(chunk: Buffer): void {
    this.#seen = Buffer.concat([this.#seen, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }

  get text(): string {
    return (this.#seen.length > 0 || this.#start === undefined ? this.#seen : errorFileFrom(this.#start)).toString();
  }
}

function sizeOfErrorFile(): number | undefined {
  const stat = fstatSync(2);
  return stat.isFile() ? stat.size : undefined;
}

function errorFileFrom(start: number): Buffer {
  const tail = Buffer.alloc(TAIL_BYTES);
  try {
    const file = openSync("/proc/self/fd/2", "r");
    const length = readSync(file, tail, 0, TAIL_BYTES, Math.max(start, fstatSync(file).size - TAIL_BYTES));
    closeSync(file);
    return tail.subarray(0, length);
  } catch {
    return Buffer.alloc(0);
  }
}

function isAnothers(path: string): boolean {
  const stat = statSync(path, { throwIfNoEntry: false });
  return stat !== undefined && (stat.uid !== process.getuid?.() || stat.gid !== process.getgid?.());
}

/** Why a command may have failed only for being confined. `output` is empty if it was not seen. */
export function hintFor(status: number, output: string, cwd: string): string | undefined {
  // `git push 2>&1 | tail` succeeds even when the push fails.
  if (NO_CREDENTIALS.test(output)) return RUN_APART;
  if (status === 0) return undefined;
  const isDenied =
    /EOVERFLOW|value too large for defined/i.test(output) ||
    (/^$|EACCES|EPERM|permission denied/i.test(output) && isAnothers(cwd));
  if (isDenied) return "A confined command cannot change a file of another user or group.";
  return HINTS.find(([pattern]) => pattern.test(output))?.[1];
}
