import type { DocumentName } from "./description/documents.ts";
import { type Answer, json, type Route } from "./route.ts";

function serving(name: DocumentName, path: string): Route {
  let answer: Promise<Answer> | undefined;
  // Loaded at the first request, as the OpenAPI document is made from the list that holds this route.
  const make = async (): Promise<Answer> => json((await import("./description/documents.ts")).DOCUMENTS[name]());
  return { method: "GET", path, bearer: "unused", limit: 1024, handle: () => (answer ??= make()) };
}

export const DESCRIPTION_ROUTES: Route[] = [
  serving("openapi", "/api/v1/openapi.json"),
  serving("policy", "/api/v1/schemas/policy.json"),
  serving("scenario", "/api/v1/schemas/scenario.json"),
];
