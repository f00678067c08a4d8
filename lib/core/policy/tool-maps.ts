import { own } from "../records/json.ts";
import type { Policy, ToolMap } from "../records/policy.ts";
import { covers, escapeGlob } from "./glob/glob.ts";

export function isToolPattern(key: string): boolean {
  return /[*?]/.test(key);
}

/**
 * The entries of `tools` that apply to a tool. One under its very name stands alone, as it did before keys took
 * patterns. Otherwise every matching pattern applies, so their order means nothing and adding one hides nothing.
 */
export function toolMapsFor(tools: Policy["tools"], name: string): ToolMap[] {
  const named = own(tools, name);
  if (named) return [named];
  const entry = escapeGlob(name);
  return Object.entries(tools ?? {}).flatMap(([key, map]) =>
    isToolPattern(key) && covers("call", [key], entry) ? [map] : [],
  );
}

/** `path?` names an argument that a call may leave out. */
function isOptionalArgument(name: string): boolean {
  return name.length > 1 && name.endsWith("?");
}

export function needsArgument(maps: ToolMap[]): boolean {
  return !maps.flatMap((map) => Object.values(map).flat()).every(isOptionalArgument);
}

/** All the arguments that these entries name, without the mark of an optional one. */
export function mappedArguments(maps: ToolMap[]): ToolMap {
  const united: ToolMap = {};
  for (const [verb, names] of maps.flatMap((map) => Object.entries(map) as [keyof ToolMap, string[]][])) {
    const plain = names.map((name) => (isOptionalArgument(name) ? name.slice(0, -1) : name));
    united[verb] = [...new Set([...(united[verb] ?? []), ...plain])];
  }
  return united;
}
