import { LRUCache } from "lru-cache";
import { listedAgent, listedAgents, type Roster } from "../../core/checks/listed.ts";
import type { EventBatch } from "../../core/records/step.ts";
import { ruleTokens } from "../../gate/tokens.ts";
import type { Policy } from "../../core/records/policy.ts";
import { redemptionSchema } from "../../gate/schemas/motion.ts";
import { eventBatchSchema, planRequestSchema, readsRequestSchema, stepSchema } from "../../gate/schemas/step.ts";
import { judgeReads } from "../../services/ingest/judge-reads.ts";
import { planStep } from "../../services/ingest/plan-step.ts";
import { redeemReceipt } from "../../services/ingest/receipts.ts";
import { keyOfBatch, submitEvents } from "../../services/ingest/submit-events.ts";
import { submitStep } from "../../services/ingest/submit-step.ts";
import { policyInSight } from "../../services/policy/policy-in-sight.ts";
import { seesAgent } from "../../ledger/sight/sight.ts";
import { own } from "../../core/records/json.ts";
import { parseBody } from "./body.ts";
import { authenticateAnswerer, ledgerFor } from "./caller.ts";
import { type Answer, json, type Route } from "./route.ts";

const batches = new WeakMap<Buffer, EventBatch>();
/** Who last signed for each unlisted agent. It saves trying every key. */
const lastSigners = new LRUCache<string, string>({ max: 10_000 });

/** Signing a token for each of a thousand rules is not to be done for each request. */
const signedRules = new WeakMap<Policy, Record<string, string>>();

export const GATE_ROUTES: Route[] = [
  {
    method: "POST",
    path: "/api/v1/actions",
    bearer: "required",
    async handle({ ledger, runtime, credential, body }): Promise<Answer> {
      const decision = await submitStep(ledger, credential(), parseBody(body, stepSchema));
      const { motion } = decision;
      return json(motion ? { ...decision, link: `${runtime.settings.publicUrl}/requests/${motion}` } : decision);
    },
  },
  {
    method: "POST",
    path: "/api/v1/plans",
    bearer: "required",
    handle: async ({ ledger, credential, body }) =>
      json(await planStep(ledger, credential(), parseBody(body, planRequestSchema))),
  },
  {
    method: "POST",
    path: "/api/v1/reads",
    bearer: "required",
    handle: async ({ ledger, credential, body }) =>
      json(await judgeReads(ledger, credential(), parseBody(body, readsRequestSchema))),
  },
  {
    method: "POST",
    path: "/api/v1/events",
    bearer: "unused",
    identify: ({ ledger, body }) => senderOfEvents(ledger.head.governance, batchIn(body)),
    handle: async ({ ledger, body }) => json(await submitEvents(ledger, batchIn(body))),
  },
  {
    method: "POST",
    path: "/api/v1/receipts/redeem",
    bearer: "required",
    handle: async ({ ledger, credential, body }) =>
      json(await redeemReceipt(ledger, credential(), parseBody(body, redemptionSchema))),
  },
  {
    method: "GET",
    path: "/api/v1/policy",
    bearer: "optional",
    isUrgent: true,
    async handle(call): Promise<Answer> {
      const caller = await authenticateAnswerer(call);
      const ledger = ledgerFor(call, caller);
      const { governance } = ledger.head;
      const { version, policy } = governance;
      if (!signedRules.has(policy)) signedRules.set(policy, ruleTokens(governance, ledger.signer(governance)));
      const id = "agent" in caller ? caller.agent : undefined;
      // An agent learns nothing of the agents that other people have enrolled.
      const mayKnow = (agent: string): boolean =>
        id === undefined ? seesAgent(ledger.sight, agent) : agent === id || !governance.enrolled.has(agent);
      const seen = policyInSight(ledger, policy);
      const tokens = signedRules.get(policy)!;
      return json({
        ledger: governance.ledger,
        version,
        policy: seen,
        ruleTokens:
          seen === policy
            ? tokens
            : Object.fromEntries(Object.entries(tokens).filter(([rule]) => own(seen.rules, rule))),
        publicUrl: call.runtime.settings.publicUrl,
        revoked: [...governance.revocations.agents].filter(mayKnow),
        agent: id && { id, ...listedAgent(governance, id) },
      });
    },
  },
  {
    method: "GET",
    path: "/checkpoint",
    bearer: "unused",
    isUrgent: true,
    handle: async ({ ledger }) => ({
      status: 200,
      type: "text/plain; charset=utf-8",
      body: ledger.checkpointOf(await ledger.currentHead()),
    }),
  },
];

/** Parsed once, for whoever asks first. */
function batchIn(body: Buffer): EventBatch {
  if (!batches.has(body)) batches.set(body, parseBody(body, eventBatchSchema));
  return batches.get(body)!;
}

/** The listed agent whose key signed a batch. Whether it may speak for the batch's agent is settled later. */
function senderOfEvents(roster: Roster, batch: EventBatch): string | undefined {
  const hasSigned = (agent: string): boolean => keyOfBatch(roster, agent, batch) !== undefined;
  if (listedAgent(roster, batch.agent)) return hasSigned(batch.agent) ? batch.agent : undefined;
  const last = lastSigners.get(batch.agent);
  const signer = last !== undefined && hasSigned(last) ? last : [...listedAgents(roster).keys()].find(hasSigned);
  if (signer !== undefined) lastSigners.set(batch.agent, signer);
  return signer;
}
