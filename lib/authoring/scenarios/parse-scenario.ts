import { z } from "zod";
import { CHECKS, VERDICTS } from "../../core/records/decision.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import type { RevocationTarget } from "../../core/records/motion.ts";
import { DRIFT_MODES, type Policy } from "../../core/records/policy.ts";
import { patchSchema, targetSchema } from "../../gate/schemas/motion.ts";
import { durationSchema, idSchema } from "../../core/records/schemas/names.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { stepSchema } from "../../gate/schemas/step.ts";
import type { Step } from "../../core/records/step.ts";
import { refusal } from "../../core/policy/validate/problem.ts";
import { policyProblems } from "../../core/policy/validate/validate.ts";
import { describePlaced, parseYamlWithPlaces, type PlacedProblem, placeProblems } from "../yaml/places.ts";

const verdictsSchema = z.union(
  [z.enum(VERDICTS), z.array(z.enum(VERDICTS)).min(1)],
  "must be admit, redact, escalate or block, or a list of them",
);

const detailsSchema = z.strictObject({
  verdict: verdictsSchema.optional(),
  failed: z.array(z.enum(CHECKS)).optional(),
  rules: z.array(idSchema).optional(),
  drift: z.array(z.enum(DRIFT_MODES)).optional(),
  basis: idSchema.optional(),
  keeps: z.array(z.string()).optional(),
  lacks: z.array(z.string()).optional(),
});
export type Expectation = z.infer<typeof detailsSchema>;

const interludeSchemas = {
  amend: z.strictObject({ amend: patchSchema }),
  revoke: z.strictObject({ revoke: targetSchema }),
  wait: z.strictObject({ wait: durationSchema }),
};

const frameSchema = z.strictObject({
  policy: z.union([z.string(), patchSchema], "must be a policy, or the path of one"),
  mode: z.enum(["enforce", "observe"]).optional(),
  steps: z.array(z.unknown()),
});

/** The whole file, for its JSON Schema. Parsing goes entry by entry, which gives clearer errors. */
export const scenarioSchema = frameSchema.extend({
  steps: z.array(
    z.union([
      stepSchema.extend({
        trajectory: idSchema.optional(),
        expect: z.union([verdictsSchema, detailsSchema]).optional(),
      }),
      ...Object.values(interludeSchemas),
    ]),
  ),
});

type NonStepEntry = { amend: JsonObject } | { revoke: RevocationTarget } | { wait: string };

/** `place` is `file:line`. */
export type ScenarioEntry = ({ step: Step; expect?: Expectation } | NonStepEntry) & { place: string };

export interface Scenario {
  /** Inline, or a path from the scenario's folder. */
  policy: Policy | string;
  mode?: "enforce" | "observe";
  entries: ScenarioEntry[];
}

export function parseScenario(text: string, file: string): Scenario {
  const refuse = (problems: PlacedProblem[]): void => {
    if (problems.length === 0) return;
    throw refusal("The scenario is not valid", problems, (problem: PlacedProblem) => describePlaced(file, problem));
  };
  const yaml = parseYamlWithPlaces(text);
  refuse(yaml.problems);
  const { policy, mode, steps } = at(file, () => parseWith(frameSchema, yaml.value));
  if (typeof policy !== "string") refuse(placeProblems(yaml, policyProblems(policy), ["policy"]));
  const entries = steps.map((entry, position): ScenarioEntry => {
    const place = `${file}:${yaml.placeOf(["steps", position]).line}`;
    return { ...at(place, () => parseEntry(entry)), place };
  });
  return { policy: policy as Policy | string, mode, entries };
}

function parseEntry(entry: unknown): { step: Step; expect?: Expectation } | NonStepEntry {
  if (!isJsonObject(entry)) throw new HoldfastError("invalid", "An entry of steps must be a mapping.");
  const interlude = Object.entries(interludeSchemas).find(([name]) => name in entry);
  if (interlude) return parseWith<NonStepEntry>(interlude[1], entry);
  const { expect, ...rest } = entry;
  const step = parseWith(stepSchema, { trajectory: "main", ...rest });
  if (expect === undefined) return { step };
  const wrapped = { expect: isJsonObject(expect) ? expect : { verdict: expect } };
  return { step, ...parseWith(z.object({ expect: detailsSchema }), wrapped) };
}

/** Runs `work`, and puts a place before any refusal. */
export function at<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw isHoldfastError(error) ? new HoldfastError(error.code, `${place}: ${error.message}`) : error;
  }
}
