import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { foldChain } from "@/lib/ledger/read/fold-chain.ts";
import { rowsOf } from "@/lib/services/trajectories/list-rows.ts";

const schema = z.object({ from: z.coerce.number().int().min(0).default(0) });

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"], query: schema },
  async ({ ledger, params, query }) => rowsOf(ledger, await foldChain(ledger, params.id), query.from),
);
