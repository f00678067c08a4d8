import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { decodeText } from "../../core/records/text.ts";
import { parseTolerantJson } from "../tolerant-json.ts";
import { type AgentSpan, readSpan } from "./agent-span.ts";
import { decodeRequest } from "./decode.ts";
import { decodeProtobufRequest } from "./protobuf.ts";

export interface TraceRequest {
  spans: AgentSpan[];
  /** Spans without a usable id. */
  rejected: number;
  repairs: string[];
}

// Far above any exporter's batch, and low enough that a request of empty objects cannot fill the heap.
const MOST_PARTS = 1_000_000;

/** Reads the body of an OTLP/HTTP export. */
export function readTraceRequest(body: Buffer, format: "json" | "protobuf"): TraceRequest {
  try {
    const { value, repairs } =
      format === "json" && body.length > 0
        ? parseTolerantJson(decodeText(body), MOST_PARTS)
        : { value: decodeProtobufRequest(body, MOST_PARTS), repairs: [] };
    const { spans, rejected } = decodeRequest(value);
    return { spans: spans.map(readSpan), rejected, repairs };
  } catch (error) {
    throw isHoldfastError(error) ? new HoldfastError(error.code, `The body cannot be read: ${error.message}.`) : error;
  }
}
