import { z } from "zod";
import { idSchema } from "@/lib/core/records/schemas/names.ts";
import { holdRequestSchema } from "@/lib/gate/schemas/retention.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { placeHold } from "@/lib/services/retention/place-hold.ts";
import { readKeeping } from "@/lib/services/retention/read-retention.ts";

const query = z.object({ on: z.enum(["trajectory", "agent"]), id: idSchema });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query }, ({ ledger, query: { on, id } }) =>
  readKeeping(ledger, on === "agent" ? { agent: id } : { trajectory: id }),
);

export const POST = dashboardRoute(
  { permission: "propose", sight: "filtered", body: holdRequestSchema },
  ({ ledger, viewer, body }) => placeHold(ledger, viewer.id, body),
);
