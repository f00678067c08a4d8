import { ruleTokens } from "../../gate/tokens.ts";
import type { Policy } from "../../core/records/policy.ts";
import { redemptionSchema } from "../../gate/schemas/motion.ts";
import { stepSchema } from "../../gate/schemas/step.ts";
import { redeemReceipt } from "../../services/ingest/receipts.ts";
import { submitEvents } from "../../services/ingest/submit-events.ts";
import { submitStep } from "../../services/ingest/submit-step.ts";
import { parseBody } from "./body.ts";
import { authenticateCaller } from "./caller.ts";
import { batchIn, senderOfEvents } from "./event-sender.ts";
import { type Answer, json, type Route } from "./route.ts";

/** Signing a token for each of a thousand rules is not to be done for each request. */
const signedRules = new WeakMap<Policy, Record<string, string>>();

export const GATE_ROUTES: Route[] = [
  {
    method: "POST",
    path: "/api/v1/actions",
    bearer: "required",
    handle: async ({ ledger, credential, body }) =>
      json(await submitStep(ledger, credential(), parseBody(body, stepSchema))),
  },
  {
    method: "POST",
    path: "/api/v1/events",
    bearer: "unused",
    identify: ({ ledger, body }) => senderOfEvents(ledger.head.governance.policy, batchIn(body)),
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
      await authenticateCaller(call);
      const { ledger } = call;
      const { governance } = ledger.head;
      const { version, policy } = governance;
      if (!signedRules.has(policy)) signedRules.set(policy, ruleTokens(governance, ledger.signer(governance)));
      return json({
        version,
        policy,
        ruleTokens: signedRules.get(policy),
        revoked: [...governance.revocations.agents],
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
