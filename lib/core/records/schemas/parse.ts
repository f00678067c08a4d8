import type { z } from "zod";
import { isPlainObject } from "../../crypto/canonical.ts";
import { isNumberInRange, MAX_JSON_DEPTH } from "../../crypto/strict-json.ts";
import { HoldfastError } from "../errors.ts";

interface Fault {
  path: PropertyKey[];
  /** The rest of a sentence whose subject is the field. */
  complaint: string;
}

/** A key that does not look like a field's name may be a secret, or hostile to a terminal. */
const SHOWN_KEY = /^[A-Za-z_][\w.-]{0,39}$/;
const TYPE_NAMES: Record<string, string> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/**
 * Returns the value itself if it is hashable JSON that fits the schema. Actions are hashed as they were sent, so a
 * schema's defaults and transforms have no effect. A refusal names the first faulty field and quotes no value.
 */
export function parseWith<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const fault = (value === undefined ? undefined : findUnhashable(value, 0)) ?? findMisfit(schema, value);
  if (!fault) return value as Shape;
  const subject = fault.path.length === 0 ? "The input" : `The field ${nameOf(fault.path)}`;
  throw new HoldfastError("invalid", `${subject} ${fault.complaint}.`);
}

function findUnhashable(value: unknown, depth: number): Fault | undefined {
  if (typeof value === "string") return value.isWellFormed() ? undefined : here("holds a lone surrogate");
  if (typeof value === "number") return isNumberInRange(value) ? undefined : here("is a number out of range");
  if (typeof value === "boolean" || value === null) return undefined;
  if (depth >= MAX_JSON_DEPTH) return here(`is nested more than ${MAX_JSON_DEPTH} deep`);
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) {
      const fault = findUnhashable(value[at], depth + 1);
      if (fault) return within(at, fault);
    }
    return undefined;
  }
  if (!isPlainObject(value)) return here("is not a JSON value");
  for (const key of Object.keys(value)) {
    if (!key.isWellFormed()) return here("has a key with a lone surrogate");
    const fault = value[key] === undefined ? undefined : findUnhashable(value[key], depth + 1);
    if (fault) return within(key, fault);
  }
  return undefined;
}

function here(complaint: string): Fault {
  return { path: [], complaint };
}

function within(key: PropertyKey, { path, complaint }: Fault): Fault {
  return { path: [key, ...path], complaint };
}

/**
 * `abortEarly` is zod's own, undocumented switch to stop at the first fault in a list or an object. A test guards it.
 * Zod would add `async` to a copy, which is slow: see "Speed" in docs/development.md.
 */
const CONTEXT = { error: complaintOf, abortEarly: true, async: false };

/** Where only one form of a union is of the value's type, that form's faults say more than the union's. */
export function issuesWithin(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const [form, ...others] = issue.errors.filter(
    (faults) =>
      !faults.some(({ code, path }) => path.length === 0 && (code === "invalid_type" || code === "invalid_value")),
  );
  if (!form || others.length > 0) return [issue];
  return form.flatMap((fault) => issuesWithin({ ...fault, path: [...issue.path, ...fault.path] }));
}

function findMisfit(schema: z.ZodType, value: unknown): Fault | undefined {
  const [issue] = schema.safeParse(value, CONTEXT).error?.issues.slice(0, 1).flatMap(issuesWithin) ?? [];
  if (!issue) return undefined;
  if (issue.code === "unrecognized_keys") return { path: [...issue.path, issue.keys[0]!], complaint: "is not known" };
  if (issue.code !== "invalid_key") return { path: issue.path, complaint: issue.message };
  return { path: issue.path.slice(0, -1), complaint: `has a key that ${issue.issues[0]?.message ?? "is not valid"}` };
}

/** For issues to which the schema gives no message of its own. */
function complaintOf(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(", ")}` : "has none of its forms";
    case "too_big":
      return bound(issue.inclusive === false ? "less than" : "at most", issue.maximum, issue.origin);
    case "too_small":
      if (issue.minimum === 1 && ["string", "array"].includes(issue.origin)) return "must not be empty";
      return bound(issue.inclusive === false ? "more than" : "at least", issue.minimum, issue.origin);
    default:
      return "is not valid";
  }
}

function bound(relation: string, limit: number | bigint, origin: string): string {
  if (origin === "string") return `must have ${relation} ${limit} characters`;
  return origin === "array" ? `must have ${relation} ${limit} items` : `must be ${relation} ${limit}`;
}

function nameOf(path: PropertyKey[]): string {
  const parts = path.slice(0, 8).map((key) => {
    if (typeof key === "number") return `[${key}]`;
    return SHOWN_KEY.test(String(key)) ? `.${String(key)}` : ".(a key not shown)";
  });
  return parts.join("").replace(/^\./, "");
}
