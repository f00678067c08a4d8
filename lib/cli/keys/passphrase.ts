import { createInterface } from "node:readline";
import { Option } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { decodeText } from "../../core/records/text.ts";
import { warn } from "../output.ts";

const FEWEST_CHARACTERS = 8;
/** OpenSSL's buffer for a passphrase holds 1,024. */
const MOST_BYTES = 1000;
const MOST_INPUT_BYTES = 8192;
const TRIES = 3;

export interface PassphraseOptions {
  passphraseStdin?: boolean;
}

/** Never an argument or a variable, which other processes can read. */
export function passphraseOption(description: string = "read the key's passphrase from standard input"): Option {
  return new Option("--passphrase-stdin", description);
}

/** Where passphrases come from: a person at a terminal, or the lines of standard input. */
export interface PassphraseSource {
  /** A person may mistype, and is asked again. */
  isPerson: boolean;
  next: (prompt: string) => Promise<string>;
}

export function triesOf({ isPerson }: PassphraseSource): number {
  return isPerson ? TRIES : 1;
}

export function hasPassphraseSource({ passphraseStdin }: PassphraseOptions): boolean {
  return passphraseStdin === true || (process.stdin.isTTY && process.stderr.isTTY) === true;
}

/** `need` is a sentence that says what the passphrase is for, for the error if there is nowhere to get one. */
export async function withPassphrases<Result>(
  options: PassphraseOptions,
  need: string,
  use: (source: PassphraseSource) => Promise<Result>,
): Promise<Result> {
  if (!hasPassphraseSource(options)) {
    const advice = "Run this at a terminal, or pipe the passphrase in and add --passphrase-stdin.";
    throw new HoldfastError("invalid", `${need} There is no terminal to ask at. ${advice}`);
  }
  if (!process.stdin.isTTY) return use(await pipedSource());
  // With no output, readline edits the line and echoes nothing. It stays open between prompts, so none is echoed there.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  terminal.on("SIGCONT", () => terminal.resume());
  const lines = terminal[Symbol.asyncIterator]();
  async function next(prompt: string): Promise<string> {
    process.stderr.write(prompt);
    const line = await lines.next();
    process.stderr.write("\n");
    if (line.done) throw new HoldfastError("invalid", "No passphrase was given, and nothing was changed.");
    return line.value;
  }
  try {
    return await use({ isPerson: true, next });
  } finally {
    terminal.close();
  }
}

async function pipedSource(): Promise<PassphraseSource> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MOST_INPUT_BYTES)
      throw new HoldfastError("invalid", "Standard input is too long for a passphrase.");
  }
  const lines = decodeText(bytes, { file: "standard input" }).split("\n");
  function next(prompt: string): Promise<string> {
    const line = lines.shift();
    if (line) return Promise.resolve(line);
    throw new HoldfastError("invalid", `Standard input has no line for "${prompt.replace(/: $/, "")}".`);
  }
  return { isPerson: false, next };
}

function weaknessOf(passphrase: string): string | undefined {
  const normal = passphrase.normalize("NFC");
  if (Buffer.byteLength(normal) > MOST_BYTES) return `A passphrase may have at most ${MOST_BYTES} bytes.`;
  if ([...normal.trim()].length >= FEWEST_CHARACTERS) return undefined;
  return `A passphrase needs at least ${FEWEST_CHARACTERS} characters. Several unrelated words are best.`;
}

/** A person types it twice. With `mayDecline`, their empty line gives "". */
export async function newPassphrase(source: PassphraseSource, { mayDecline = false } = {}): Promise<string> {
  for (let left = triesOf(source) - 1; ; left -= 1) {
    const passphrase = await source.next("New passphrase: ");
    if (passphrase === "" && mayDecline) return "";
    let problem = weaknessOf(passphrase);
    if (!problem && source.isPerson && (await source.next("The same passphrase again: ")) !== passphrase)
      problem = "The two passphrases differ.";
    if (!problem) return passphrase;
    if (left === 0) throw new HoldfastError("invalid", `${problem} Nothing was changed.`);
    warn(problem);
  }
}
