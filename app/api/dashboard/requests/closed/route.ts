import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listClosed } from "@/lib/services/requests/list-requests.ts";
import { pageOfAgent } from "../query.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query: pageOfAgent }, ({ ledger, query }) =>
  listClosed(ledger, query),
);
