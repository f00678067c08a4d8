import type { JsonObject } from "../../../core/records/json.ts";
import { ROUTES } from "../routes.ts";
import { policyJsonSchema, scenarioJsonSchema } from "./json-schemas.ts";
import { openApiDocument } from "./openapi.ts";

export const DOCUMENTS = {
  openapi: (): JsonObject => openApiDocument(ROUTES),
  policy: policyJsonSchema,
  scenario: scenarioJsonSchema,
};
export type DocumentName = keyof typeof DOCUMENTS;
