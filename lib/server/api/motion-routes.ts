import { REQUEST_PROOF, requestMessage } from "../../crypto/request-proof.ts";
import { verifySignature } from "../../crypto/signature.ts";
import { HoldfastError } from "../../records/errors.ts";
import { own } from "../../records/json.ts";
import { ballotSchema, motionRequestSchema } from "../../records/schemas/motion.ts";
import { castVote, withdrawMotion } from "../../services/cast-vote.ts";
import { assertCredential } from "../../services/credentials.ts";
import { type Mover, submitMotion } from "../../services/propose-motion.ts";
import { readMotion } from "../../services/read-motion.ts";
import { parseBody } from "./body.ts";
import { type Call, json, type Route } from "./route.ts";

const PROOF_LIFETIME_SECONDS = 300;

/** An agent by its token, or an authority by a request that its key file signed. */
async function moverOf({ request, ledger, body, credential }: Call): Promise<Mover> {
  const { policy, ledger: id } = (await ledger.currentHead()).governance;
  const [, person, time, signature = ""] = REQUEST_PROOF.exec(request.headers.authorization ?? "") ?? [];
  if (person === undefined) {
    assertCredential(policy, credential());
    return credential();
  }
  if (Math.abs(Date.now() / 1000 - Number(time)) > PROOF_LIFETIME_SECONDS) {
    throw new HoldfastError("unauthenticated", "The request was signed more than five minutes from the server's time.");
  }
  const message = requestMessage({ ledger: id, method: request.method!, path: request.url!, body }, Number(time));
  const keys = own(policy.authorities, person)?.keys ?? [];
  if (keys.some((publicKey) => verifySignature({ publicKey, message, signature }))) return { person };
  throw new HoldfastError("unauthenticated", "The request is signed by no key of that authority.");
}

export const MOTION_ROUTES: Route[] = [
  {
    method: "POST",
    path: "/api/v1/motions",
    bearer: "optional",
    isUrgent: true,
    async handle(call) {
      const { motion, isNew } = await submitMotion(
        call.ledger,
        await moverOf(call),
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
    async handle(call) {
      await moverOf(call);
      return json((await readMotion(call.ledger, call.params[0]!)).answer);
    },
  },
  {
    method: "POST",
    path: "/api/v1/motions/{id}/votes",
    bearer: "unused",
    isUrgent: true,
    limit: 64 * 1024,
    handle: async ({ ledger, params, body }) => json(await castVote(ledger, params[0]!, parseBody(body, ballotSchema))),
  },
  {
    method: "POST",
    path: "/api/v1/motions/{id}/withdrawal",
    bearer: "optional",
    limit: 1024,
    handle: async (call) => json(await withdrawMotion(call.ledger, call.params[0]!, await moverOf(call))),
  },
];
