import { dryRun } from "../../services/motions/dry-run.ts";
import { draftSchema } from "../../services/motions/preview-draft.ts";
import { AGENT_LIMITS, proposerOf } from "../../services/motions/propose-motion.ts";
import { rationed } from "../../services/motions/ration-previews.ts";
import { compareCopy, copySchema } from "../../services/policy/compare-copy.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Proposer } from "../../core/records/motion.ts";
import { parseBody } from "./body.ts";
import { authenticateCaller } from "./caller.ts";
import { type Answer, type Call, json, type Route } from "./route.ts";

/** Room for a patch of the size that an agent may propose, and for what comes with it. */
const AGENT_BYTES = AGENT_LIMITS.bodyLength + 16 * 1024;

async function askerOf(call: Call): Promise<{ proposer: Proposer; agent?: string }> {
  const proposer = proposerOf(await authenticateCaller(call), call.ledger.head.governance);
  if ("person" in proposer) return { proposer };
  if (call.body.length > AGENT_BYTES) throw new HoldfastError("too_large", "An agent's patch may be at most 256 KiB.");
  return { proposer, agent: proposer.agent };
}

/** Questions about a draft. They record nothing. */
export const PREVIEW_ROUTES: Route[] = [
  {
    method: "POST",
    path: "/api/v1/previews",
    bearer: "optional",
    async handle(call): Promise<Answer> {
      const { agent } = await askerOf(call);
      return json(await dryRun(call.ledger, parseBody(call.body, draftSchema), agent));
    },
  },
  {
    method: "POST",
    path: "/api/v1/policy/comparisons",
    bearer: "optional",
    async handle(call): Promise<Answer> {
      const { proposer, agent } = await askerOf(call);
      const compare = (): Promise<unknown> => compareCopy(call.ledger, proposer, parseBody(call.body, copySchema));
      return json(await rationed(agent, (pace) => pace(compare)));
    },
  },
];
