import { type Argument, WORKSPACE } from "../argument.ts";
import { emptied, isNullDevice } from "../emptying.ts";
import { join, lastSegment, resolve, touch } from "../paths.ts";
import { type Call, has, valuesOf } from "../program.ts";

/** Its own name is not kept: what it holds lands directly in the destination. */
function spills(source: Argument): boolean {
  const name = lastSegment(source);
  return source.pattern.endsWith("/") || /^(?:\.\.?$|~)|\*\*/.test(name) || name === WORKSPACE;
}

/** Where sources end up when they are copied, moved or linked to a destination that may or may not be a directory. */
export function landings(
  sources: Argument[],
  destination: Argument,
  isDirectory: boolean,
  recursive: boolean,
): Argument[] {
  const surely = isDirectory || sources.length > 1 || /^(?:\.\.?|~|\0)$/.test(lastSegment(destination));
  // A tree takes the name of a destination that does not exist yet, even one written with a final slash.
  if (!surely && recursive) return [destination];
  const inside = sources.map((source: Argument): Argument => {
    if (source.unknown || spills(source)) return recursive ? destination : join(destination, "*");
    return join(destination, lastSegment(source));
  });
  return surely || destination.pattern.endsWith("/") ? inside : [destination, ...inside];
}

/** The paths that `cp`, `mv`, `ln` or `install` may make. */
function destinations(call: Call): Argument[] {
  const targets = valuesOf(call, "-t --target-directory");
  const alone = call.name === "ln" && call.operands.length === 1;
  const sources = targets.length > 0 || alone ? call.operands : call.operands.slice(0, -1);
  const named = targets.length > 0 ? targets : alone ? [{ pattern: "." }] : call.operands.slice(-1);
  call.analysis.findings.spend(named.length * sources.length * 40);
  if (has(call, "-T --no-target-directory")) return named;
  return named.flatMap((destination: Argument): Argument[] =>
    landings(sources, destination, targets.length > 0, call.recursive),
  );
}

export function writeDestination(call: Call): void {
  for (const path of destinations(call)) touch(call, ["write"], path, call.recursive);
  if (call.operands.slice(0, -1).some(isNullDevice)) for (const path of call.operands.slice(-1)) emptied(path, call);
}

/** As `writeDestination`, and remembers the links. Replacing a link is not going through it. */
export function writeLinks(call: Call): void {
  writeDestination({ ...call, analysis: { ...call.analysis, links: new Set() } });
  for (const path of destinations(call))
    call.analysis.links.add(resolve(path, call.cwd, call.analysis.workspace) ?? "**");
}
