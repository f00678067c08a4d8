import { keyIdentity } from "../crypto/keys.ts";
import { isJsonObject, own } from "../records/json.ts";
import type { MotionBody } from "../records/motion.ts";
import type { Agent, Policy } from "../records/policy.ts";
import { LIMITS } from "../records/schemas/parts.ts";

const SECTIONS = ["agents", "people"] as const;

/**
 * The ids, keys and tokens that an amendment takes, if all that it does is to add entries to `agents` or `people`.
 * Two such amendments that are valid apart are valid together, unless both take the same thing or there is no room.
 */
export function takenByAddition(policy: Policy, body: MotionBody): string[] | undefined {
  if (body.kind !== "amendment") return undefined;
  const taken: string[] = [];
  for (const [section, entries] of Object.entries(body.patch)) {
    if ((section !== "agents" && section !== "people") || !isJsonObject(entries)) return undefined;
    for (const [id, entry] of Object.entries(entries)) {
      if (!isJsonObject(entry) || own<unknown>(policy[section], id) !== undefined) return undefined;
      const { keys, tokens } = entry as Partial<Agent>;
      taken.push(`${section} ${id}`, ...(keys ?? []).map(keyIdentity), ...(tokens ?? []));
    }
  }
  return taken.length > 0 ? taken : undefined;
}

/** Tells whether an addition fits into this policy's tables. */
export function roomIn(policy: Policy): (addition: MotionBody) => boolean {
  const count = (table: unknown): number => (isJsonObject(table) ? Object.keys(table).length : 0);
  const room = SECTIONS.map((section) => LIMITS.table - count(policy[section]));
  return (body) =>
    body.kind === "amendment" && SECTIONS.every((section, at) => count(body.patch[section]) <= room[at]!);
}
