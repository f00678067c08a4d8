import type { Effect, Flow } from "../core/records/effect.ts";

/** Programs that only search or show. A labelled value in their arguments goes nowhere. */
const LOOKERS = new Set("cat cd cut egrep fgrep find grep head ls rg sort stat tail test uniq wc".split(" "));

function prefixed(prefix: string, entries: string[] = []): string[] {
  return entries.map((entry) => prefix + entry);
}

/** Where an action's own text goes when it names no host and writes no file. */
function fallbackAudiences(effect: Effect): string[] {
  if (effect.type === "file.read" || effect.type === "file.delete") return [];
  if (effect.tell) return effect.tell;
  if (effect.call) return prefixed("tool:", effect.call);
  const programs = new Set((effect.run ?? []).map((entry) => entry.split(" ")[0]!));
  return prefixed(
    "tool:",
    [...programs].filter((program) => !LOOKERS.has(program)),
  );
}

/** Labels in the action's text, and labels of the files that it reads, on their way to its audiences. */
export function flowsOf(effect: Effect, labels: { inText: Set<string>; ofFiles: string[] }, opaque: string[]): Flow[] {
  const sinks = [...prefixed("host:", effect.fetch), ...prefixed("file:", effect.write)];
  // A URL that cannot be read may lead anywhere.
  if (effect.type === "http" && sinks.length === 0) sinks.push("host:*");
  if (sinks.length === 0) {
    const to = fallbackAudiences(effect);
    return to.length === 0 ? [] : [...labels.inText].sort().map((label) => ({ label, to }));
  }
  // Sending its output to an allowed file does not take a value back from a program that was given it.
  const ofText = [...sinks, ...prefixed("tool:", [...new Set(opaque)])];
  const flowing = [...new Set([...labels.inText, ...labels.ofFiles])].sort();
  return flowing.map((label) => ({ label, to: labels.inText.has(label) ? ofText : sinks }));
}
