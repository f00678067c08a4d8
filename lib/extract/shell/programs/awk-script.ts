/** Words that run commands or open files. They are looked for in strings too, which costs little. */
const REACHES_OUT = /system|getline|ARGV|SYMTAB|@\s*(?:load|include|[A-Za-z_][\w:]{0,64}\s*\()/;
const STRING = /"(?:[^"\\\n]|\\.)*"/sy;
const REGEX = /\/(?:[^/\\\n[]|\\.|\[[^/\]\\\n]*\])*\//y;
const BEFORE_REGEX = /^[(,~!{};&|=\n]?$/;

/** Closes any open parenthesis and drops what would end a statement, so that every later `>` counts. */
function unstructured(rest: string): string {
  return `\0${rest.replace(/[;{}()]/g, " ")}`;
}

/** The script without its strings, comments and regular expressions, as far as those can be told apart for sure. */
function bareCode(source: string): string {
  let code = "";
  let previous = "";
  for (let at = 0; at < source.length; at += 1) {
    const character = source[at] as string;
    const quoted = character === '"' ? STRING : character === "/" ? REGEX : undefined;
    if (character === "#" || character === "\\") return code + unstructured(source.slice(at));
    if (quoted) {
      quoted.lastIndex = at;
      const opens = character === '"' || BEFORE_REGEX.test(previous);
      const divides = !opens && !source.includes("/", at + 1);
      if (opens && quoted.test(source)) at = quoted.lastIndex - 1;
      // This slash may divide or may open a regular expression, so nothing after it is taken as harmless.
      else if (!divides) return code + unstructured(source.slice(at));
    }
    code += character;
    if (character !== " " && character !== "\t") previous = character;
  }
  return code;
}

/** Does this awk script only print? One that may run a command, or open a file of its own, does not. */
export function isPlainAwk(source: string): boolean {
  if (REACHES_OUT.test(source.replaceAll("\\\n", ""))) return false;
  let printing = false;
  let depth = 0;
  for (const [token] of bareCode(source).matchAll(/print|\|\||[|>;{}()\0]/g)) {
    if (token === "print") [printing, depth] = [true, 0];
    else if (token === "\0") depth = 0;
    else if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    else if (token === ";" || token === "{" || token === "}") printing = false;
    else if (printing && (token === "|" || (token === ">" && depth <= 0))) return false;
  }
  return true;
}
