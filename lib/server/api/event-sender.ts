import { LRUCache } from "lru-cache";
import { own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import { eventBatchSchema } from "../../gate/schemas/step.ts";
import type { EventBatch } from "../../core/records/step.ts";
import { keyOfBatch } from "../../services/ingest/event-signer.ts";
import { parseBody } from "./body.ts";

const batches = new WeakMap<Buffer, EventBatch>();
/** Who last signed for each unlisted agent. It saves trying every key. */
const lastSigners = new LRUCache<string, string>({ max: 10_000 });

/** Parsed once, for whoever asks first. */
export function batchIn(body: Buffer): EventBatch {
  if (!batches.has(body)) batches.set(body, parseBody(body, eventBatchSchema));
  return batches.get(body)!;
}

/** The listed agent whose key signed a batch. Whether it may speak for the batch's agent is settled later. */
export function senderOfEvents(policy: Policy, batch: EventBatch): string | undefined {
  const hasSigned = (agent: string): boolean => keyOfBatch(policy, agent, batch) !== undefined;
  if (own(policy.agents, batch.agent)) return hasSigned(batch.agent) ? batch.agent : undefined;
  const last = lastSigners.get(batch.agent);
  const signer = last !== undefined && hasSigned(last) ? last : Object.keys(policy.agents ?? {}).find(hasSigned);
  if (signer !== undefined) lastSigners.set(batch.agent, signer);
  return signer;
}
