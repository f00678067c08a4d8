import type { StepRecord } from "../../core/records/record.ts";
import { storable, unescaped } from "./text.ts";

/** As many digits as the dashboard shows of a hash. */
export const HASH_DIGITS = 8;
const DEEPEST = 8;

export function hashKey(hash: string): string {
  return `#${hash.slice(0, HASH_DIGITS)}`;
}

/** Letter case, a leading `./` and a trailing `/` make no difference to a search. */
export function nameKey(name: string): string {
  return storable(`=${name.toLowerCase().replace(/^\.\/|(?<=.)\/$/gs, "")}`);
}

/** A path is also found by its file's name and by each folder above it. */
function namesOfPath(path: string): string[] {
  const parts = path.split("/");
  const folders = parts.slice(1, DEEPEST + 1).map((_, depth) => parts.slice(0, depth + 1).join("/"));
  return [path, parts.at(-1)!, ...folders];
}

/** A host is also found by each domain above it. */
function namesOfHost(host: string): string[] {
  const parts = host.split(".").slice(-DEEPEST);
  return [host, ...parts.slice(1).map((_, skipped) => parts.slice(skipped).join("."))];
}

function namesOfCommand(command: string): string[] {
  return [command, command.split(" ")[0]!];
}

const NAMES_BY_VERB = [
  ["read", namesOfPath],
  ["write", namesOfPath],
  ["delete", namesOfPath],
  ["fetch", namesOfHost],
  ["call", namesOfCommand],
  ["run", namesOfCommand],
] as const;

export function nameKeysOf({ id, effect, rules = [] }: StepRecord): Set<string> {
  const keys = new Set([nameKey(id)]);
  for (const rule of rules) keys.add(nameKey(rule));
  for (const [verb, namesOf] of NAMES_BY_VERB) {
    for (const entry of effect[verb] ?? []) {
      for (const name of namesOf(unescaped(entry))) if (name !== "") keys.add(nameKey(name));
    }
  }
  return keys;
}
