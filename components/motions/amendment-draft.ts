import { parseStrictJson } from "../../lib/core/crypto/strict-json.ts";
import { policyDiff } from "../../lib/authoring/diff.ts";
import { policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { policyAfter } from "../../lib/core/governance/motions.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { parseYamlWithPlaces, type PlacedProblem, placeProblems } from "../../lib/authoring/yaml/places.ts";
import { messageOf } from "../../lib/core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../lib/core/records/json.ts";
import { mergePatchBetween } from "../../lib/core/records/merge-patch.ts";
import type { Policy } from "../../lib/core/records/policy.ts";

export interface Edit {
  problems: PlacedProblem[];
  /** From the base to the text, if the text is a mapping at all. It may still have problems. */
  patch?: JsonObject;
}

export function readEdit(base: Policy, text: string): Edit {
  const yaml = parseYamlWithPlaces(text);
  if (yaml.problems.length > 0) return { problems: yaml.problems };
  const value = yaml.value ?? {};
  const problems = placeProblems(yaml, policyProblems(value, { needsAuthorities: true, amends: base }));
  return { problems, patch: isJsonObject(value) ? mergePatchBetween(base, value) : undefined };
}

export function textWith(base: Policy, patch: JsonObject): string {
  return policyToYaml(policyAfter(base, { kind: "amendment", patch })!);
}

/** The lines of `textWith` that the patch wrote. */
export function linesWrittenBy(base: Policy, patch: JsonObject): number[] {
  const lines = policyDiff(base, policyAfter(base, { kind: "amendment", patch })!).flatMap((hunk) => hunk.lines);
  return lines.flatMap(({ kind, after }) => (kind === "added" && after !== undefined ? [after] : []));
}

export function patchInLink(text: string | undefined): { patch: JsonObject; problem?: string } {
  try {
    const patch = parseStrictJson(text ?? "{}");
    return isJsonObject(patch) ? { patch } : { patch: {}, problem: "It is not a JSON object." };
  } catch (error) {
    return { patch: {}, problem: messageOf(error) };
  }
}
