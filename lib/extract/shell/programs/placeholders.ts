import { type Argument, WORKSPACE } from "../argument.ts";
import { LIMITS, LimitReached } from "../findings.ts";

/** The commands that result from putting a name in place of a marker such as `{}`. */
export function fillIn(command: Argument[], marker: string, name: Argument): Argument[][] {
  const embedded = command.some(({ pattern }: Argument): boolean => pattern !== marker && pattern.includes(marker));
  // `dir/**` includes `dir`, which `dir/**.bak` would lose.
  const patterns =
    embedded && name.pattern.endsWith("/**") ? [name.pattern.slice(0, -3) || "/", `${name.pattern}/*`] : [name.pattern];
  return patterns.map((pattern: string): Argument[] =>
    command.map((word: Argument): Argument => {
      const pieces = word.pattern.split(marker);
      if (pieces.length === 1) return word;
      if (pieces.length * pattern.length > LIMITS.commandLength) throw new LimitReached();
      // A home is only known by its spelling at the start of a path.
      const lost = name.unknown || (pieces[0] !== "" && (pattern.startsWith("~") || pattern.startsWith(WORKSPACE)));
      if (lost) return { ...word, pattern: pieces[0] ?? "", unknown: true };
      return { ...word, pattern: pieces.join(pattern), split: word.split || name.split };
    }),
  );
}
