import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import { readAgentLeakTrace, type AgentLeakTrace } from "./agentleak-trace.ts";
import { isAgentLeakTrace } from "./agentleak.ts";
import { readSources } from "./sources.ts";
import { readJsonDocuments } from "./tolerant-json.ts";

export interface Notices {
  broken(file: string, cause: string): void;
  repaired(file: string, repair: string): void;
}

/** Visits each trace under the paths once. What is wrong with one trace or file stops no other. */
export async function eachAgentLeakTrace(
  paths: string[],
  notices: Notices,
  visit: (trace: AgentLeakTrace) => void,
): Promise<void> {
  const seen = new Map<string, string>();
  const visitOnce = (trace: AgentLeakTrace): void => {
    const digest = bytesToHex(sha256(utf8ToBytes(JSON.stringify(trace))));
    if (seen.get(trace.id) === digest) return;
    if (seen.has(trace.id)) throw new HoldfastError("conflict", "an earlier, different trace has the same trace_id");
    visit(trace);
    seen.set(trace.id, digest);
  };
  const attempt = (file: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (!isHoldfastError(error)) throw error;
      notices.broken(file, error.message);
    }
  };
  for await (const source of readSources(paths)) {
    if ("problem" in source) notices.broken(source.name, source.problem);
    else {
      attempt(source.name, () => {
        let count = 0;
        for (const { value, repairs } of readJsonDocuments(source.text)) {
          for (const repair of repairs) notices.repaired(source.name, repair);
          for (const item of Array.isArray(value) ? value : [value]) {
            if (!isAgentLeakTrace(item)) throw new HoldfastError("invalid", "it is not an AgentLeak trace");
            const name = count++ === 0 ? source.name : `${source.name}, trace ${count}`;
            attempt(name, () => visitOnce(readAgentLeakTrace(item)));
          }
        }
        if (count === 0) throw new HoldfastError("invalid", "it is empty");
      });
    }
  }
}
