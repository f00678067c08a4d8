import type { ErrorCode } from "../../../core/records/errors.ts";
import { type JsonObject, own } from "../../../core/records/json.ts";
import { STATUS } from "../../status.ts";
import { MAX_BODY_BYTES } from "../body.ts";
import type { Route } from "../route.ts";
import { componentSchemas, type SchemaName } from "./json-schemas.ts";
import { type Operation, OPERATIONS } from "./operations.ts";

type Address = Pick<Route, "method" | "path" | "bearer" | "limit">;

/** They are answered before there is a ledger, so they are not in the list of routes. */
const PROBES = ["/healthz", "/livez"].map((path): Address => ({ method: "GET", path, bearer: "unused" }));

const SECURITY: Record<Route["bearer"], JsonObject[]> = {
  required: [{ agentToken: [] }],
  optional: [{ agentToken: [] }, { authorityKey: [] }],
  unused: [],
};

const SECURITY_SCHEMES = {
  agentToken: { type: "http", scheme: "bearer", description: "An agent's token. The policy lists its hash." },
  authorityKey: {
    type: "http",
    scheme: "HoldfastKey",
    description:
      "`HoldfastKey KEY SECONDS SIGNATURE`. An authority's Ed25519 key signs five lines, with no newline after the " +
      "last: `holdfast/request/v1`, the founding digest, `METHOD PATH`, the Unix time, and the body's SHA-256 in hex. " +
      "A key under `people` serves only to read the policy, and for exceptions, standing approvals and enrolment.",
  },
};

const RETRY_AFTER = { "Retry-After": { description: "Seconds to wait.", schema: { type: "integer" } } };
const PROTOBUF = { "application/x-protobuf": {} };

/** The OpenAPI 3.1 document of these routes. It throws if one has no entry in `OPERATIONS`. */
export function openApiDocument(routes: readonly Address[]): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const route of [...routes, ...PROBES]) {
    const operation = own(OPERATIONS, `${route.method} ${route.path}`);
    if (!operation) throw new Error(`${route.method} ${route.path} is not documented in description/operations.ts.`);
    (paths[route.path] ??= {})[route.method.toLowerCase()] = describe(route, operation);
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Holdfast",
      version: "1",
      description: "The gate that checks agents' actions against signed rules, and records why.",
    },
    servers: [{ url: "/" }],
    paths,
    components: { schemas: componentSchemas(), securitySchemes: SECURITY_SCHEMES },
  };
}

function describe(route: Address, operation: Operation): JsonObject {
  const { id, summary, description, request, answer, successes } = operation;
  const parameters = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name: name!,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const content = { ...contentOf(answer), ...(request === "otlp" && PROTOBUF) };
  const answers = Object.entries(successes).map(([status, meaning]) => [status, { description: meaning, content }]);
  return {
    operationId: id,
    summary,
    ...(description && { description }),
    security: SECURITY[route.bearer],
    ...(parameters.length > 0 && { parameters }),
    ...(request && { requestBody: { required: true, content: contentOf(request) } }),
    responses: { ...Object.fromEntries(answers), ...refusalsOf(route, operation) },
  };
}

function contentOf(kind: SchemaName | "otlp" | "text" | "document"): JsonObject {
  if (kind === "text") return { "text/plain": { schema: { type: "string" } } };
  if (kind === "document") return { "application/json": { schema: { type: "object" } } };
  if (kind === "otlp") return { ...contentOf("document"), ...PROTOBUF };
  return { "application/json": { schema: { $ref: `#/components/schemas/${kind}` } } };
}

function refusalsOf({ method, bearer, limit = MAX_BODY_BYTES }: Address, { request, refusals }: Operation): JsonObject {
  const reasons: Partial<Record<ErrorCode, string>> = {
    ...(request && { invalid: "the body does not fit, and the message names the field" }),
    ...(bearer !== "unused" && { unauthenticated: "the credential is missing or unknown" }),
    ...(method === "POST" && { too_large: `the body has more than ${limit} bytes` }),
    ...refusals,
    busy: "this sender has too much in flight",
    corrupt: "the stored ledger was altered",
    unavailable: "the gate cannot answer now",
  };
  const isOtlp = request === "otlp";
  const content = isOtlp ? { ...contentOf("OtlpStatus"), ...PROTOBUF } : contentOf("Error");
  const sentences = new Map<number, string[]>(isOtlp ? [[415, ["The type or encoding is not supported."]]] : []);
  for (const [code, reason] of Object.entries(reasons)) {
    const status = STATUS[code as ErrorCode];
    sentences.set(status, [...(sentences.get(status) ?? []), `\`${code}\`: ${reason}.`]);
  }
  return Object.fromEntries(
    [...sentences].map(([status, all]) => [
      status,
      { description: all.join(" "), ...((status === 429 || status === 503) && { headers: RETRY_AFTER }), content },
    ]),
  );
}
