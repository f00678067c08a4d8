import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listWaiting } from "@/lib/services/requests/list-requests.ts";
import { ofAgent } from "./query.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: ofAgent },
  ({ ledger, viewer, query }) => listWaiting(ledger, { viewer: viewer.id, ...query }),
);
