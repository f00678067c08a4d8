import { z } from "zod";
import { ruleMapSchema } from "../../../core/records/schemas/rule-map.ts";
import { scenarioSchema } from "../../../authoring/scenarios/parse-scenario.ts";
import type { JsonObject } from "../../../core/records/json.ts";
import { actionSchema } from "../../../gate/schemas/action.ts";
import { ballotSchema, motionRequestSchema, redemptionSchema, targetSchema } from "../../../gate/schemas/motion.ts";
import { dateConfirmationSchema, holdRequestSchema } from "../../../gate/schemas/retention.ts";
import { policySchema, ruleSchema } from "../../../core/records/schemas/policy.ts";
import { scopeSchema } from "../../../core/records/schemas/scope.ts";
import { eventBatchSchema, planRequestSchema, readsRequestSchema, stepSchema } from "../../../gate/schemas/step.ts";
import { draftSchema } from "../../../services/motions/preview-draft.ts";
import { copySchema } from "../../../services/policy/compare-copy.ts";
import * as answers from "./answers.ts";
import { ENROLMENT_SCHEMAS } from "./enrolment.ts";
import { comparisonSchema, previewSchema } from "./preview-answers.ts";
import { requestsSchema } from "./request-answers.ts";
import { clockJumpSchema, holdSchema, retentionSchema } from "./retention-answers.ts";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

/** The schemas that get a name of their own, which a generated client uses for its types. */
const NAMED = {
  Action: actionSchema,
  Ballot: ballotSchema,
  ClockJump: clockJumpSchema,
  Comparison: comparisonSchema,
  Constraints: answers.constraintsSchema,
  Copy: copySchema,
  DateConfirmation: dateConfirmationSchema,
  Decision: answers.decisionSchema,
  Draft: draftSchema,
  Error: answers.errorSchema,
  EventBatch: eventBatchSchema,
  ErasureReceipt: answers.erasureReceiptSchema,
  EventsAnswer: answers.eventsAnswerSchema,
  RevealedRequest: answers.revealedRequestSchema,
  Health: answers.healthSchema,
  Hold: holdSchema,
  HoldRequest: holdRequestSchema,
  Motion: answers.motionSchema,
  MotionRequest: motionRequestSchema,
  OtlpAnswer: answers.otlpAnswerSchema,
  OtlpStatus: answers.otlpStatusSchema,
  Plan: answers.planSchema,
  PlanRequest: planRequestSchema,
  Policy: policySchema,
  PolicyAnswer: answers.policyAnswerSchema,
  Preview: previewSchema,
  ReadsAnswer: answers.readsAnswerSchema,
  ReadsRequest: readsRequestSchema,
  Redeemed: answers.redeemedSchema,
  Redemption: redemptionSchema,
  Requests: requestsSchema,
  Retention: retentionSchema,
  RevocationTarget: targetSchema,
  Rule: ruleSchema,
  RuleMap: ruleMapSchema,
  Scope: scopeSchema,
  Step: stepSchema,
  ...ENROLMENT_SCHEMAS,
};
export type SchemaName = keyof typeof NAMED;

/** Each schema by its name. Where one holds another, it refers to `base` and that name. */
function convert(schemas: Record<string, z.ZodType>, base: string): Record<string, JsonObject> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  const converted = z.toJSONSchema(registry, { io: "input", uri: (id) => base + id }).schemas;
  for (const schema of Object.values(converted)) {
    delete schema.$schema;
    delete schema.$id;
  }
  return converted as Record<string, JsonObject>;
}

export function componentSchemas(): Record<string, JsonObject> {
  return convert(NAMED, "#/components/schemas/");
}

function standalone(title: string, root: z.ZodType, parts: SchemaName[]): JsonObject {
  const named = Object.fromEntries(parts.map((name) => [name, NAMED[name]]));
  const { root: schema, ...$defs } = convert({ root, ...named }, "#/$defs/");
  return { $schema: DIALECT, title, ...schema, $defs };
}

export function policyJsonSchema(): JsonObject {
  return standalone("Holdfast policy", policySchema, ["Rule", "RuleMap", "Scope"]);
}

export function scenarioJsonSchema(): JsonObject {
  // The runner checks an inline policy apart from the rest, to give each fault its line.
  const policy = z.union([z.string().describe("A path, from the scenario's folder."), policySchema]);
  const parts: SchemaName[] = ["Action", "Policy", "RevocationTarget", "Rule", "RuleMap", "Scope"];
  return standalone("Holdfast scenario", scenarioSchema.extend({ policy }), parts);
}
