import type { JsonObject } from "../../core/records/json.ts";
import { ENROLMENT_ROUTES } from "./enrolment-routes.ts";
import { GATE_ROUTES } from "./gate-routes.ts";
import { MOTION_ROUTES } from "./motion-routes.ts";
import { PREVIEW_ROUTES } from "./preview-routes.ts";
import { REQUESTS_ROUTE } from "./request-routes.ts";
import { RETENTION_ROUTES } from "./retention-routes.ts";
import { type Answer, json, type Route } from "./route.ts";
import { TRACE_ROUTE } from "./trace-route.ts";

/** The API's description of itself. Few callers ask for it, so its code loads at the first request. */
export const DOCUMENTS = {
  openapi: async (): Promise<JsonObject> => (await import("./description/openapi.ts")).openApiDocument(ROUTES),
  policy: async (): Promise<JsonObject> => (await import("./description/json-schemas.ts")).policyJsonSchema(),
  scenario: async (): Promise<JsonObject> => (await import("./description/json-schemas.ts")).scenarioJsonSchema(),
};
export type DocumentName = keyof typeof DOCUMENTS;

function documentRoute(name: DocumentName, path: string): Route {
  let answer: Promise<Answer> | undefined;
  return {
    method: "GET",
    path,
    bearer: "unused",
    limit: 1024,
    handle: () => (answer ??= DOCUMENTS[name]().then((document) => json(document))),
  };
}

export const ROUTES: Route[] = [
  ...GATE_ROUTES,
  ...MOTION_ROUTES,
  ...ENROLMENT_ROUTES,
  ...PREVIEW_ROUTES,
  REQUESTS_ROUTE,
  ...RETENTION_ROUTES,
  documentRoute("openapi", "/api/v1/openapi.json"),
  documentRoute("policy", "/api/v1/schemas/policy.json"),
  documentRoute("scenario", "/api/v1/schemas/scenario.json"),
  TRACE_ROUTE,
];
