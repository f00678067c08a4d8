import { z } from "zod";
import { messageOf } from "../../records/errors.ts";
import { isJsonObject } from "../../records/json.ts";
import { issuesWithin, parseWith } from "../../records/schemas/parse.ts";
import { policySchema } from "../../records/schemas/policy.ts";
import { problemAt, type Path, type Problem } from "./problem.ts";

/** No field of a policy lies deeper. */
const DEEPEST_FIELD = 5;
const ANYTHING = z.unknown();
const KINDS: Readonly<Record<string, string>> = {
  string: "text",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  number: "a number",
};

// An image such as logo@2x.png and a Git remote such as git@example.com are nobody's address.
const EMAIL_ADDRESS = /(?<=[A-Za-z0-9])(?<!\bgit)@(?!\dx\.)(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2}/;
const BEARER_TOKEN = /\bBearer (?=[\w.~+/-]{0,64}\d)[\w.~+/-]{20}|\bholdfast_[0-9a-f]{64}/;

function membersOf(value: unknown): [string | number, unknown][] {
  return Array.isArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
}

/** The first thing that is not hashable JSON, placed as closely as can be. */
export function unhashableProblem(value: unknown, path: Path = []): Problem | undefined {
  try {
    parseWith(ANYTHING, value);
    return undefined;
  } catch (error) {
    for (const [key, member] of path.length < DEEPEST_FIELD ? membersOf(value) : []) {
      const problem = unhashableProblem(member, [...path, key]);
      if (problem !== undefined) return problem;
    }
    return { path, message: messageOf(error).replace(/^The (input|field \S+) |\.$/g, "") };
  }
}

function secretIn(text: string): string | undefined {
  const kind = EMAIL_ADDRESS.test(text) ? "an e-mail address" : BEARER_TOKEN.test(text) ? "a bearer token" : undefined;
  return kind && `holds ${kind}, and the policy stays on the ledger for ever`;
}

export function secretProblems(value: unknown, path: Path = []): Problem[] {
  if (typeof value === "string")
    return /^(ed25519|passkey):[\w-]+$/.test(value) ? [] : problemAt(path, secretIn(value));
  return membersOf(value).flatMap(([key, member]: [string | number, unknown]): Problem[] => [
    ...problemAt([...path, key], secretIn(String(key))),
    ...secretProblems(member, [...path, key]),
  ]);
}

function complaint(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  if (issue.input === null) return "has no value; give it one or leave it out";
  if (issue.code === "invalid_type") return `must be ${KINDS[issue.expected] ?? "a mapping of keys to values"}`;
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small")
    return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
  if (issue.code === "too_big") return `is past its limit of ${issue.maximum}`;
  if (issue.code !== "unrecognized_keys") return "is not valid";
  const known =
    issue.inst instanceof z.ZodObject ? `; the keys here are ${Object.keys(issue.inst.shape).join(", ")}` : "";
  return `is an unknown key${known}`;
}

function problemsOfIssue(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path.map((key: PropertyKey): string | number => (typeof key === "number" ? key : String(key)));
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key: string): Problem => ({ path: [...path, key], message: issue.message }));
  }
  if (issue.code === "invalid_key")
    return [{ path, message: `its name ${issue.issues[0]?.message ?? "is not valid"}` }];
  if (path[0] === "rules" && path[2] === "needs" && issue.code === "invalid_type")
    return [{ path, message: "must be CEL, such as cited.ok; only forbid, permit and when take a map" }];
  const isToken = path[0] === "agents" && path[2] === "tokens" && path.length === 4;
  return [{ path, message: isToken ? `${issue.message}, never the bearer token itself` : issue.message }];
}

export function shapeProblems(value: unknown): Problem[] {
  return (
    policySchema.safeParse(value, { error: complaint }).error?.issues.flatMap(issuesWithin).flatMap(problemsOfIssue) ??
    []
  );
}
