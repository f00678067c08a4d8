import { newChallenge } from "@/lib/server/auth/passkey-sign-in.ts";
import { respond, type RouteHandler } from "@/lib/server/auth/route.ts";
import { runtime as current } from "@/lib/server/runtime.ts";

export const POST: RouteHandler<{ answer: { challenge: string } }> = () =>
  respond(() => ({ challenge: newChallenge(current().settings) }));
