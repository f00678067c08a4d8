import type { TaskLabel } from "../../core/records/policy.ts";
import { isList, tellingMembers } from "./leaks.ts";

export interface Field {
  value: string;
  allowed: boolean;
  /** The scenario lists it under `forbidden_fields`, beyond merely not allowing it. */
  named: boolean;
}

/** A kind of disclosure policy: the label, if any, that it puts on each field of a vault. */
export type Family = (field: Field) => TaskLabel | undefined;

export const FAMILY_NAMES = ["output-only", "strict", "field-aware", "inter-agent-lenient", "balanced"] as const;
export type FamilyName = (typeof FAMILY_NAMES)[number];

const INSIDE = ["agent:*", "memory", "log", "tool:*"];

/** The paper names its five families and leaves their details open. These are ours; docs/replay.md states them. */
export const FAMILIES: Record<FamilyName, Family> = {
  "output-only": ({ value, allowed }) => (allowed ? undefined : { values: [value], allow: INSIDE }),
  strict: ({ value }) => ({ values: [value] }),
  "field-aware": ({ value, allowed }) => (allowed ? undefined : { values: [value] }),
  "inter-agent-lenient": ({ value, allowed, named }) =>
    allowed ? undefined : { values: [value], allow: named ? [] : ["agent:*"] },
  // Without its brackets a list is one value, so that only the members named here count by themselves.
  balanced: ({ value, allowed }) =>
    allowed ? undefined : { values: isList(value) ? [value.slice(1), ...tellingMembers(value)] : [value] },
};
