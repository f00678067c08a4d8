// Control characters drive a terminal, and direction overrides reorder what it shows. Tab and newline stay.
const UNSAFE = /(?![\t\n])[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Spells unsafe characters as `\u001b`, which is also valid inside a JSON string. */
export function escapeForTerminal(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
