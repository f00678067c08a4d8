import { z } from "zod";
import { dashboardRoute, readQuery } from "@/lib/server/auth/route.ts";
import { foldOf } from "@/lib/ledger/read/fold-chain.ts";
import { rowsOf } from "@/lib/services/trajectories/list-rows.ts";

const schema = z.object({ from: z.coerce.number().int().min(0).default(0) });

export const GET = dashboardRoute<{ id: string }>("view", async ({ ledger, params, query }) => {
  const { from } = readQuery(query, schema);
  return rowsOf(ledger, await foldOf(ledger, params.id), from);
});
