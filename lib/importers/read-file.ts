import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import type { Json } from "../core/records/json.ts";
import type { ObservedStep } from "../core/records/step.ts";
import { agentLeakSteps, isAgentLeakTrace } from "./agentleak.ts";
import { type AgentSpan, readSpan } from "./otlp/agent-span.ts";
import { decodeRequest, isOtlpRequest } from "./otlp/decode.ts";
import { isStep, readStep, Trajectories } from "./step-file.ts";
import { readJsonDocuments } from "./tolerant-json.ts";

export interface FileContent {
  trajectories: ObservedStep[][];
  spans: AgentSpan[];
  /** What was repaired on the way, as clauses for people. */
  repairs: string[];
}

/** Reads a whole file before any of it is stored, so that a fault leaves nothing half-written. Content tells the format. */
export function readFileContent(text: string): FileContent {
  const trajectories = new Trajectories();
  const spans: AgentSpan[] = [];
  const repairs = new Set<string>();
  let isEmpty = true;

  function read(value: Json): void {
    if (isOtlpRequest(value)) {
      const { spans: decoded, rejected } = decodeRequest(value);
      if (rejected > 0) throw new HoldfastError("invalid", `${rejected} of its spans have no valid traceId or spanId.`);
      for (const span of decoded) spans.push(readSpan(span));
    } else if (isAgentLeakTrace(value)) for (const step of agentLeakSteps(value)) trajectories.add(step);
    else if (isStep(value)) trajectories.add(readStep(value));
    // An exporter with nothing to say sends `{}`.
    else if (JSON.stringify(value) !== "{}" || spans.length === 0) {
      throw new HoldfastError("invalid", "It is no step, OTLP trace request or AgentLeak trace.");
    }
  }

  for (const { value, line, repairs: made } of readJsonDocuments(text)) {
    isEmpty = false;
    for (const repair of made) repairs.add(repair);
    if (!Array.isArray(value)) at(`line ${line}`, () => read(value));
    else value.forEach((item, index) => at(`item ${index + 1} of the list on line ${line}`, () => read(item)));
  }
  if (isEmpty) throw new HoldfastError("invalid", "it is empty");
  return { trajectories: trajectories.list(), spans, repairs: [...repairs] };
}

function at(place: string, read: () => void): void {
  try {
    read();
  } catch (error) {
    throw isHoldfastError(error) ? new HoldfastError(error.code, `${place}: ${error.message}`) : error;
  }
}
