import { z } from "zod";
import { answerMessage } from "@/lib/authoring/ballot.ts";
import { HoldfastError } from "@/lib/core/records/errors.ts";
import { ballotSchema } from "@/lib/gate/schemas/motion.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { castVote } from "@/lib/services/motions/cast-vote.ts";
import { maskedAnswer } from "@/lib/services/requests/mask-answer.ts";

const voteSchema = ballotSchema
  .partial({ signature: true })
  .extend({ digest: z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 hash in hex") });

// Counting the vote refuses a key under `people` on anything but an exception.
export const POST = dashboardRoute(
  { permission: "answer", sight: "filtered", params: ["id"], body: voteSchema },
  async ({ ledger, body, params, viewer, settings }) => {
    const { authority, digest, signature: given, ...answer } = body;
    if (authority !== viewer.id) {
      throw new HoldfastError("conflict", `This browser is now signed in as ${viewer.id}. Reload the page.`);
    }
    // Only the demo's fictional people have a key on the server.
    const signer = given === undefined ? settings.demoSigner?.(authority) : undefined;
    const signature = given ?? signer?.sign(answerMessage(digest, answer));
    if (signature === undefined) throw new HoldfastError("bad_signature", "A vote needs its voter's signature.");
    return maskedAnswer(ledger, await castVote(ledger, params.id, { ...answer, authority, signature }));
  },
);
