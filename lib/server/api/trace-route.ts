import type { IncomingMessage } from "node:http";
import { gunzipSync } from "node:zlib";
import { encodeProtobuf } from "../../importers/otlp/protobuf.ts";
import { readTraceRequest } from "../../importers/otlp/request.ts";
import { Locks } from "../../ledger/write/locks.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { submitSpans } from "../../services/ingest/submit-spans.ts";
import { errorFields, log } from "../log.ts";
import { STATUS } from "../status.ts";
import { type Answer, type Call, json, type Route } from "./route.ts";

const PROTOBUF = "application/x-protobuf";
const FORMATS = new Map<string, "json" | "protobuf">([
  ["application/json", "json"],
  [PROTOBUF, "protobuf"],
  ["application/protobuf", "protobuf"],
]);
const MAX_INFLATED = 32 * 1024 * 1024;
const SMALL_INFLATED = 256 * 1024;
/** OTLP's `Status` carries gRPC's codes. Any other refusal is INVALID_ARGUMENT. */
const GRPC_CODES = new Map([
  [401, 16],
  [403, 7],
  [413, 8],
  [429, 8],
  [500, 13],
  [503, 14],
]);

// The queue counts a body as sent. So bodies that inflate to much more take turns.
const largeBodies = new Locks();

export const TRACE_ROUTE: Route = {
  method: "POST",
  path: "/v1/traces",
  bearer: "required",
  handle: receiveTraces,
  refuse: ({ code, message }, request) => refusal(request, STATUS[code], message),
};

export function logJudgingFailure(error: unknown): void {
  log("error", "spans_not_judged", errorFields(error));
}

async function receiveTraces(call: Call): Promise<Answer> {
  const { request, body } = call;
  const format = formatOf(request);
  const encoding = request.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (!format) return refusal(request, 415, `The Content-Type must be application/json or ${PROTOBUF}.`);
  if (encoding === "identity") return accept(call, format);
  if (encoding !== "gzip") return refusal(request, 415, "The Content-Encoding must be gzip, or absent.");
  const small = inflateUpTo(body, SMALL_INFLATED);
  if (small) return accept({ ...call, body: small }, format);
  const release = await largeBodies.take("");
  try {
    const large = inflateUpTo(body, MAX_INFLATED);
    if (!large) throw new HoldfastError("too_large", `The body may inflate to at most ${MAX_INFLATED / 2 ** 20} MiB.`);
    return await accept({ ...call, body: large }, format);
  } finally {
    release();
  }
}

async function accept({ request, ledger, body, credential }: Call, format: "json" | "protobuf"): Promise<Answer> {
  const { spans, rejected, repairs } = readTraceRequest(body, format);
  await submitSpans(ledger, { credential: credential(), spans, onError: logJudgingFailure });
  const remarks = rejected > 0 ? ["spans without a valid traceId or spanId were rejected", ...repairs] : repairs;
  const partialSuccess = { rejectedSpans: String(rejected), errorMessage: remarks.join("; ") };
  return answer(request, 200, remarks.length > 0 ? { partialSuccess } : {});
}

function inflateUpTo(body: Buffer, maxOutputLength: number): Buffer | undefined {
  try {
    return gunzipSync(body, { maxOutputLength });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw new HoldfastError("invalid", "The body is not valid gzip.");
  }
}

function formatOf({ headers }: IncomingMessage): "json" | "protobuf" | undefined {
  return FORMATS.get(headers["content-type"]?.split(";", 1)[0]?.trim().toLowerCase() ?? "");
}

function refusal(request: IncomingMessage, status: number, message: string): Answer {
  return answer(request, status, { code: GRPC_CODES.get(status) ?? 3, message });
}

function answer(request: IncomingMessage, status: number, value: object): Answer {
  if (formatOf(request) !== "protobuf") return json(value, status);
  return { status, type: PROTOBUF, body: encodeProtobuf(status === 200 ? "Response" : "Status", value) };
}
