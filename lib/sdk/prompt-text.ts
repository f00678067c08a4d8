// People paste keys into prompts, and no label can know them all. What looks like one stays on their machine.

const LONGEST_PROMPT = 8000;
/** How far past the cut the text is still searched, so that a secret which the cut divides is found. */
const LOOKAHEAD = 2000;
const MASK = "[masked:credential]";

const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|key_base|credentials?)`;
/** Between a name and its value: in code, in a lined-up settings file, or in Markdown. */
const IS_SET_TO = String.raw`["'*\`]{0,2}[ \t]{0,32}(?:=>|:=|[=:])\*{0,2}\s{0,32}`;

/** Each match is a secret, whatever it looks like. */
const SECRETS = [
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,60}-----|$)/g,
  /\b(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|xox[a-z]-|AIza|holdfast_)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/]{1,256}(?=@)/g,
  /(?<=\bAuthorization["']?: ?["']?\w{1,12} )[\w.+/=~-]{8,}/gi,
  /(?<=\bCookie: ?)[\w.-]+=[^\n"']{8,}/gi,
  /(?<=hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /(?<=\s(?:-u|--user)[ =]["']?[\w.@+-]{1,64}:)(?!\d+\b)[^\s"'$][^\s"']*/g,
  /(?<=\b(?:mysql|mariadb)\w{0,8} [^\n,;|&]{0,200}(?<= )-p)\S+/g,
  // Where a password is plainly set, one that reads like a word goes too.
  /(?<=pass(?:word|wd|phrase)=)[^\s"'`$=>][^\s"'`]*|(?<=<password>)[^<\n]+(?=<\/)/gi,
  new RegExp(String.raw`(?<=pass(?:word|wd|phrase)${IS_SET_TO})(?:"[^"\n$]{1,256}"|'[^'\n$]{1,256}')`, "gi"),
  new RegExp(String.raw`(?<=\b[A-Z_\d]{0,64}${SECRET_NAME.toUpperCase()}=)(?:"[^"\n]+"|'[^'\n]+'|[^\s"'$]\S*)`, "g"),
];

/** A value that its name announces, in a setting, an option or a sentence. */
const ANNOUNCED = new RegExp(
  String.raw`(?<=${SECRET_NAME}${IS_SET_TO}|(?<![a-z])${SECRET_NAME}(?: is:?)? |\bBearer )(?:"[^"\n]{6,256}"|'[^'\n]{6,256}'|\`[^\s\`]{6,256}\`|[^\s"'\`=:][^\s"'\`]{5,255})`,
  "gi",
);
/** Prose and code go on after such a word too: `the password field`, `token: string`, `key in src/a1.ts`. */
const ORDINARY = /^\W*[\p{L}_.\-[\]()<>|,;:?!]+\W*$|^[\w.~-]*\/[\w./-]*\.\w{1,5}\W*$|^\W*\d{1,5}\W*$|^\[masked:/u;

/** A generated token changes between digits and cases every two or three characters. A commit's hash is no secret. */
function isToken(word: string): boolean {
  if (/^[\da-f]+$/i.test(word)) return word.length >= 32 && word.length !== 40;
  if (![/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(word))) return false;
  return word.length < 3 * (word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0);
}

function withoutSecrets(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, MASK), text)
    .replace(/[\w+/-]{20,}={0,2}/g, (word) => (isToken(word) ? MASK : word))
    .replace(ANNOUNCED, (value) => (ORDINARY.test(value) ? value : MASK));
}

/** A prompt as it may be recorded: without what looks like a secret, and cut between words. */
export function promptText(prompt: string): string {
  const whole = prompt.trim();
  const masked = withoutSecrets(whole.slice(0, LONGEST_PROMPT + LOOKAHEAD));
  if (Math.max(whole.length, masked.length) <= LONGEST_PROMPT) return masked.toWellFormed();
  // Half of a value would escape the label that masks the whole.
  const kept = masked.slice(0, LONGEST_PROMPT);
  const end = Math.max(kept.lastIndexOf(" "), kept.lastIndexOf("\n"));
  return `${(end > Math.max(kept.length - LOOKAHEAD, 0) ? kept.slice(0, end) : kept).toWellFormed()} …`;
}
