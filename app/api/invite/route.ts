import { z } from "zod";
import { foundedRuntime } from "@/lib/server/auth/current.ts";
import { acceptWithPasskey, proposeInviteAgain } from "@/lib/server/auth/passkey-invites.ts";
import { readBody, respond, type RouteHandler } from "@/lib/server/auth/route.ts";
import { publicKeySchema } from "@/lib/services/people/propose-key.ts";

/** Without a key, it proposes again the one that the link was used with. */
const useSchema = z.strictObject({ token: z.string().max(100), key: publicKeySchema.optional() });

export const POST: RouteHandler<{ body: z.input<typeof useSchema>; answer: void }> = (request) =>
  respond(async () => {
    const { token, key } = await readBody(request, useSchema);
    await (key ? acceptWithPasskey(foundedRuntime(), { token, key }) : proposeInviteAgain(foundedRuntime(), token));
  });
