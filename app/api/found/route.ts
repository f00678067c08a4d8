import { readBody, respond } from "@/lib/server/auth/route.ts";
import { actOnFounding } from "@/lib/server/founding/act.ts";
import { foundingRequestSchema } from "@/lib/server/founding/request.ts";
import { runtime as current } from "@/lib/server/runtime.ts";

export function POST(request: Request): Promise<Response> {
  return respond(async () => actOnFounding(current(), await readBody(request, foundingRequestSchema)));
}
