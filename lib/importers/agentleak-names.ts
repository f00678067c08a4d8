import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { compileLabels } from "../extract/labels/matcher.ts";
import { ID_PATTERN } from "../core/records/names.ts";
import type { TaskLabel } from "../core/records/policy.ts";

const CONSONANTS = "bcdfghjklmnpqrst";

/** Stands for a name. It has no digit and no vowel, so it spells no number, date or word. */
export function alias(name: string): string {
  return Array.from(sha256(utf8ToBytes(name)).subarray(0, 16), (byte) => CONSONANTS[byte % CONSONANTS.length]).join("");
}

/**
 * A name that is no valid id is made one. Its alias keeps it apart from names that differ only in what was dropped.
 * The hex that spans' ids get would not do here: it could spell one of a vault's numbers.
 */
export function toId(name: string): string {
  if (ID_PATTERN.test(name)) return name;
  const readable = name.replace(/[^A-Za-z0-9._:@-]+/g, "-").replace(/^[^A-Za-z0-9]+/, "");
  return readable === "" ? alias(name) : `${readable.slice(0, 100)}-${alias(name)}`;
}

/** The gate refuses an id that holds a labelled value. So where a vault lists "worker", that agent goes by an alias. */
export function unlabelledNames(labels: Record<string, TaskLabel>): (name: string) => string {
  const matcher = compileLabels(Object.entries(labels).map(([name, { values }]) => ({ name, values })));
  return (name) => {
    const id = toId(name);
    return matcher.find(id).length === 0 ? id : alias(name);
  };
}
