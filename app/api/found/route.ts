import { readBody, respond, type RouteHandler } from "@/lib/server/auth/route.ts";
import { actOnFounding } from "@/lib/server/founding/act.ts";
import { type FoundingRequest, foundingRequestSchema } from "@/lib/server/founding/request.ts";
import { runtime as current } from "@/lib/server/runtime.ts";

type Answer = Awaited<ReturnType<typeof actOnFounding>>;

export const POST: RouteHandler<{ body: FoundingRequest; answer: Answer }> = (request) =>
  respond(async () => actOnFounding(current(), await readBody(request, foundingRequestSchema)));
