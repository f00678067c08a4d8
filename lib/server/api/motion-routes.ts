import { HoldfastError } from "../../core/records/errors.ts";
import { ballotSchema, motionRequestSchema } from "../../gate/schemas/motion.ts";
import { retractApproval } from "../../services/approvals/retract-approval.ts";
import { castVote, withdrawMotion } from "../../services/motions/cast-vote.ts";
import { readInFull } from "../../services/motions/read-in-full.ts";
import { readMotion } from "../../services/motions/read-motion.ts";
import { submitMotion } from "../../services/motions/propose-motion.ts";
import { maskedAnswer } from "../../services/requests/mask-answer.ts";
import { revealToSign } from "../../services/requests/reveal-to-sign.ts";
import { isOwnMotion } from "../../services/motions/read-for-agent.ts";
import { makeReceipt } from "../../services/subjects/make-receipt.ts";
import { parseBody } from "./body.ts";
import { authenticateAnswerer, authenticateCaller, ledgerFor } from "./caller.ts";
import { type Answer, json, type Route } from "./route.ts";

export const MOTION_ROUTES: Route[] = [
  {
    method: "POST",
    path: "/api/v1/motions",
    bearer: "optional",
    isUrgent: true,
    async handle(call): Promise<Answer> {
      const { motion, isNew } = await submitMotion(
        call.ledger,
        await authenticateCaller(call),
        parseBody(call.body, motionRequestSchema),
      );
      return json(motion, isNew ? 201 : 200);
    },
  },
  {
    method: "GET",
    path: "/api/v1/motions/{id}",
    bearer: "optional",
    isUrgent: true,
    async handle(call): Promise<Answer> {
      const caller = await authenticateAnswerer(call);
      const motion = await readInFull(ledgerFor(call, caller), call.params[0]!, caller);
      if (!caller.onlyAnswers || motion.kind === "exception") return json(motion);
      throw new HoldfastError("forbidden", `${motion.id} is no agent's request, and this key answers only those.`);
    },
  },
  {
    method: "GET",
    path: "/api/v1/motions/{id}/receipt",
    bearer: "optional",
    async handle(call): Promise<Answer> {
      const [caller, id] = [await authenticateCaller(call), call.params[0]!];
      if ("agent" in caller && !isOwnMotion((await readMotion(call.ledger, id)).answer, caller.agent)) {
        throw new HoldfastError("forbidden", "An agent gets the receipt only of an erasure that it proposed.");
      }
      return json({ text: await makeReceipt(call.ledger, id) });
    },
  },
  {
    method: "POST",
    path: "/api/v1/motions/{id}/votes",
    bearer: "unused",
    isUrgent: true,
    limit: 64 * 1024,
    handle: async ({ ledger, params, body }) =>
      json(await maskedAnswer(ledger, await castVote(ledger, params[0]!, parseBody(body, ballotSchema)))),
  },
  {
    method: "POST",
    path: "/api/v1/motions/{id}/reveal",
    bearer: "optional",
    isUrgent: true,
    limit: 1024,
    async handle(call): Promise<Answer> {
      const caller = await authenticateAnswerer(call);
      if (!("person" in caller)) throw new HoldfastError("forbidden", "Only a person reveals labelled values.");
      return json(await revealToSign(ledgerFor(call, caller), { id: call.params[0]!, person: caller.person }));
    },
  },
  {
    method: "POST",
    path: "/api/v1/motions/{id}/withdrawal",
    bearer: "optional",
    limit: 1024,
    async handle(call): Promise<Answer> {
      const withdrawn = await withdrawMotion(call.ledger, call.params[0]!, await authenticateCaller(call));
      return json(await maskedAnswer(call.ledger, withdrawn));
    },
  },
  {
    method: "POST",
    path: "/api/v1/motions/{id}/retraction",
    bearer: "optional",
    isUrgent: true,
    limit: 1024,
    async handle(call): Promise<Answer> {
      const caller = await authenticateAnswerer(call);
      if (!("person" in caller)) throw new HoldfastError("forbidden", "Only a person takes a standing approval back.");
      await retractApproval(ledgerFor(call, caller), call.params[0]!, caller.person);
      return json((await readMotion(call.ledger, call.params[0]!)).answer);
    },
  },
];
