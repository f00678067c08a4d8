import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { keyViewOf } from "@/lib/services/agents/view-key.ts";
import { awaitedKeys } from "@/lib/services/people/list-awaited.ts";
import { proposeOwnKey, publicKeySchema } from "@/lib/services/people/propose-key.ts";

/** The viewer's keys that wait for votes. */
export const GET = dashboardRoute({ permission: "view", sight: "common" }, async ({ ledger, viewer }) =>
  awaitedKeys((await ledger.currentHead()).governance, ledger.now)
    .filter(({ id }) => id === viewer.id)
    .map((awaited) => ({ ...awaited, ...keyViewOf(awaited.key) })),
);

export const POST = dashboardRoute(
  { permission: "view", sight: "common", body: z.strictObject({ key: publicKeySchema }) },
  ({ ledger, viewer, body }) => proposeOwnKey(ledger, viewer.id, body.key),
);
