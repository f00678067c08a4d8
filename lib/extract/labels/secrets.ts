// Passwords and tokens in a labelled file's text. They are too short for a run of 40 characters to find them.
import type { Pace, Work } from "./pace.ts";
import { lowerCase } from "./plain.ts";
import type { Reading } from "./reading.ts";

const SHORTEST = 8;

const SECRET_NAME = /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|key_base|credentials?|auth|salt)$/i;
/** A value after `=` or `:`, with the name before it. Only the sign is consumed, so `file:1:NAME=value` works too. */
const SETTING = /[=:](?<=([\w.-]{1,64})["']? {0,8}.) {0,8}(?="([^"\n]{8,256})"|'([^'\n]{8,256})'|([^\s"',;]{8,256}))/g;
/** A line of one word, or a password as .netrc gives it. */
const WORD = /(?:^\s*|\bpassword )(\S{8,256})\s*$/g;
const URL_PASSWORD = /:\/\/[^\s/:@]{0,256}:([^\s/@]{8,256})@/g;
/** A line that starts as a setting or a URL does, perhaps after its number. */
const BARE_SETTING = /^(?:\d+[:-])?\s*(?:export +)?["']?(?:[\w.-]+["']? *=|[\w-]+["']?:(?: |\/\/|"))/;
const VARIABLE = /^(?:\d+[:-])?(?:export +)?[A-Z][A-Z\d_]*=/;
const STAND_IN = /\$[{(]|^\$[A-Z_]+$|\{\{|^<.*>$|^[./~]*\/|x{6}|your|example|change.?(?:me|this)|placeholder|dummy/i;
const CODE = /^[\w.$]+[([]|^[a-z_]+(?:\.[a-z_]\w*)+\W*$/i;
/** Such as `postgres` or `test-secret`, which ordinary work repeats. */
const WORDS = /^(?=.{0,19}$)(?:[A-Z]?[a-z]+(?:[-_ ]?[A-Z]?[a-z]+)?|[A-Z_]+)$/;

/** Names are made of words, while a generated token changes between digits and cases every two or three characters. */
function looksRandom(value: string): boolean {
  if (value.length < 12 || !/^[\w+/=-]+$/.test(value) || !/\d/.test(value) || !/[a-z]/i.test(value)) return false;
  return value.length < 3 * (value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0);
}

function mayBeSecret(value: string): boolean {
  return looksRandom(value) || !(STAND_IN.test(value) || CODE.test(value) || WORDS.test(value));
}

function* passwordsOfUrls(text: string): Iterable<string> {
  for (const [, password] of text.matchAll(URL_PASSWORD)) if (mayBeSecret(password!)) yield password!;
}

function* settingsIn(text: string): Iterable<{ isSecretName: boolean; value: string }> {
  for (const [, name, ...values] of text.matchAll(SETTING)) {
    yield { isSecretName: SECRET_NAME.test(name!), value: values.find((one) => one !== undefined)! };
  }
}

/** Does a line from an unknown file set a password or a token? It may be anyone's, so this asks for more. */
export function setsSecret(line: string): boolean {
  if (!BARE_SETTING.test(line)) return false;
  const isSecret = VARIABLE.test(line) ? mayBeSecret : looksRandom;
  return (
    [...passwordsOfUrls(line)].length > 0 ||
    [...settingsIn(line)].some(({ isSecretName, value }) => isSecretName && isSecret(value))
  );
}

function* secretsOfLine(line: string): Iterable<string> {
  yield* passwordsOfUrls(line);
  for (const { isSecretName, value } of settingsIn(line)) {
    if (isSecretName ? mayBeSecret(value) : looksRandom(value)) yield value;
  }
  for (const [, word] of line.matchAll(WORD)) if (looksRandom(word!)) yield word!;
}

/** The secrets of one label, filed by how they start. Case is ignored, since a host's name loses it. */
export class Secrets {
  readonly #byStart = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.#byStart.size === 0;
  }

  *learn(text: string, pace: Pace): Work {
    // A file may hold just a password, and so may what a memory entry hands on.
    const whole = text.trim();
    if (/^\S{8,40}$/.test(whole) && !/^v?\d+\.\d|^\w+=./.test(whole) && mayBeSecret(whole)) this.#add(whole);
    for (const [line] of text.matchAll(/[^\n]{8,8192}/g)) {
      for (const secret of secretsOfLine(line)) this.#add(secret);
      if (pace.spend(8 * line.length)) yield;
    }
  }

  #add(written: string): void {
    const secret = lowerCase(written);
    const start = secret.slice(0, SHORTEST);
    this.#byStart.set(start, (this.#byStart.get(start) ?? new Set<string>()).add(secret));
  }

  *scan(label: string, { text: written, report }: Reading, pace: Pace): Work {
    const text = lowerCase(written);
    // Its offsets would be wrong. The matcher also passes the plain form of such a text.
    if (text.length !== written.length) return;
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      const secrets = this.#byStart.get(text.slice(at, at + SHORTEST));
      for (const secret of secrets ?? []) if (text.startsWith(secret, at)) report(label, at, at + secret.length);
      if (pace.spend(2 + (secrets?.size ?? 0))) yield;
    }
  }
}
